package dev.composite.connectors.poll;

import dev.composite.config.plan.FileOrigin;
import dev.composite.config.plan.Plan;
import dev.composite.config.plan.SourcePlan;
import dev.composite.config.value.Keys;
import dev.composite.config.value.Schema;
import dev.composite.connectors.file.FileListing;
import dev.composite.connectors.file.FileRecords;
import dev.composite.connectors.file.SourceFile;
import dev.composite.connectors.record.CellForms;
import dev.composite.connectors.record.FormSurvey;
import dev.composite.connectors.record.RecordShaper;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.flink.metrics.Counter;

/** Reads all of a source's files again whenever the content of any has changed. */
final class WholeFilePoller implements Poller {
  private final Plan plan;
  private final SourcePlan source;
  private final FileOrigin origin;
  private final Counter recordsRead;
  private final FileListing listing;
  private final Optional<Reuse> reuse;
  private final FileFingerprints fingerprints = new FileFingerprints();
  private final Refusals refusals = new Refusals();

  WholeFilePoller(
      Plan plan, SourcePlan source, FileOrigin origin, ReadOptions options, Counter recordsRead) {
    this.origin = origin;
    this.plan = plan;
    this.source = source;
    this.recordsRead = recordsRead;
    listing = new FileListing(origin);
    reuse = Reuse.of(origin, "", options);
  }

  @Override
  public Optional<Read> poll(Position position, Supplier<Spool> spool)
      throws InterruptedException, IOException {
    try (Reuse.Restored restored = reuse.isEmpty() ? null : reuse.get().restore().orElse(null)) {
      if (restored != null) {
        return Optional.of(
            new Read(
                restored.file().stamp(),
                read(List.of(restored.file()), List.of(restored.assumption()), spool),
                true));
      }
    }
    Instant began = Instant.now();
    List<SourceFile> files = listing.listWhenStill();
    if (files.isEmpty()) {
      throw listing.nothingMatches();
    }
    String cursor = Keys.sha256(fingerprints.of(files).toString());
    if (position.loaded() && cursor.equals(position.cursor())) {
      return Optional.empty();
    }
    Schema schema = read(files, List.of(), spool);
    listing.checkUnchanged(files);
    if (reuse.isPresent()) {
      reuse.get().keep(files.get(0), began);
    }
    return Optional.of(new Read(cursor, schema, true));
  }

  @Override
  public void close() {
    listing.close();
  }

  private Schema read(List<SourceFile> files, List<String> assumptions, Supplier<Spool> spool) {
    RecordShaper shaper = new RecordShaper(plan, source);
    refusals.attempt(
        files,
        () ->
            files.forEach(
                file -> {
                  FormSurvey survey = new FormSurvey(source);
                  if (survey.isNeeded()) {
                    FileRecords.read(file, origin, survey);
                  }
                  CellForms forms = survey.forms();
                  shaper.readAs(forms);
                  ShapingSink sink = ShapingSink.spooling(shaper, recordsRead, spool);
                  FileRecords.read(file, origin, sink);
                  shaper.assume(
                      file.name(),
                      Stream.of(assumptions, sink.assumptions(), forms.assumptions())
                          .flatMap(List::stream)
                          .toList());
                }));
    return shaper.schema();
  }
}
