package dev.composite.connectors.poll;

import dev.composite.config.plan.FileOrigin;
import dev.composite.config.plan.Plan;
import dev.composite.config.plan.SourcePlan;
import dev.composite.config.value.Keys;
import dev.composite.connectors.file.FileListing;
import dev.composite.connectors.file.FileRecords;
import dev.composite.connectors.file.SourceFile;
import dev.composite.connectors.record.RecordShaper;
import dev.composite.connectors.record.RecordSink;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.flink.metrics.Counter;

/** Reads all of a source's files again whenever the content of any has changed. */
final class WholeFilePoller implements Poller {
  private final Plan plan;
  private final SourcePlan source;
  private final FileOrigin origin;
  private final Counter recordsRead;
  private final FileListing listing;
  private final FileFingerprints fingerprints = new FileFingerprints();
  private final Refusals refusals = new Refusals();

  WholeFilePoller(Plan plan, SourcePlan source, FileOrigin origin, Counter recordsRead) {
    this.origin = origin;
    this.plan = plan;
    this.source = source;
    this.recordsRead = recordsRead;
    this.listing = new FileListing(origin);
  }

  @Override
  public Optional<Read> poll(Position position, Supplier<Spool> spool) throws InterruptedException {
    List<SourceFile> files = listing.listWhenStill();
    if (files.isEmpty()) {
      throw listing.nothingMatches();
    }
    String cursor = Keys.sha256(fingerprints.of(files).toString());
    if (position.loaded() && cursor.equals(position.cursor())) {
      return Optional.empty();
    }
    RecordShaper shaper = new RecordShaper(plan, source);
    RecordSink sink = ShapingSink.spooling(shaper, recordsRead, spool);
    refusals.attempt(files, () -> files.forEach(file -> FileRecords.read(file, origin, sink)));
    listing.checkUnchanged(files);
    return Optional.of(new Read(cursor, shaper.schema(), true));
  }
}
