package dev.composite.connectors.poll;

import static java.util.Objects.requireNonNull;

import dev.composite.config.plan.FileOrigin;
import dev.composite.config.plan.Plan;
import dev.composite.config.plan.Shaping;
import dev.composite.config.plan.SourcePlan;
import dev.composite.config.table.ActivityCode;
import dev.composite.config.table.Finding;
import dev.composite.config.value.Keys;
import dev.composite.config.value.Value;
import dev.composite.connectors.file.FileListing;
import dev.composite.connectors.file.FileRecords;
import dev.composite.connectors.file.RecordSink;
import dev.composite.connectors.file.SourceFile;
import dev.composite.connectors.record.RecordShaper;
import dev.composite.connectors.record.ShapedRecord;
import dev.composite.operators.flow.SourceContent;
import dev.composite.store.KeptRecords;
import dev.composite.store.Store;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.flink.metrics.Counter;

/**
 * Reads files that are each a batch of upserts. They go into the store first, and the dataflow is
 * fed from there, so a file may be deleted once it is read and a rebuild still has its rows.
 */
final class ChangesFilePoller implements Poller {
  private final Plan plan;
  private final SourcePlan source;
  private final Counter recordsRead;
  private final Store store;
  private final KeptRecords kept;
  private final FileListing listing;
  private final FileFingerprints fingerprints = new FileFingerprints();
  private final Refusals refusals = new Refusals();
  private boolean forgetsKept;
  private final KeptFields keptFields = new KeptFields();

  ChangesFilePoller(Plan plan, SourcePlan source, ReadOptions options, Counter recordsRead) {
    this.plan = plan;
    this.source = source;
    this.recordsRead = recordsRead;
    store = Store.open(options.store());
    kept = new KeptRecords(store, plan.id(), source.alias());
    listing = new FileListing(source.origin());
    forgetsKept = options.fresh();
  }

  @Override
  public Optional<Read> poll(Position position, Supplier<Spool> spool) throws InterruptedException {
    List<SourceFile> files = listing.listWhenStill();
    if (files.isEmpty() && (forgetsKept || kept.lastSequence() == 0)) {
      throw listing.nothingMatches();
    }
    refusals.attempt(files, () -> takeIn(files));
    long applied = position.cursor().isEmpty() ? 0 : Long.parseLong(position.cursor());
    if (position.loaded() && kept.lastSequence() == applied) {
      return Optional.empty();
    }
    RecordShaper shaper = new RecordShaper(plan, source);
    long last = kept.readAfter(applied, record -> replay(record, shaper, spool.get()));
    List<String> fields =
        Stream.concat(position.fields().stream(), shaper.fieldsSeen().stream()).distinct().toList();
    return Optional.of(new Read(String.valueOf(last), fields));
  }

  @Override
  public void close() {
    store.close();
  }

  /** Files after one that has changed are applied again, so that the later file always stands. */
  private void takeIn(List<SourceFile> files) {
    Map<String, String> known = forgetsKept ? Map.of() : kept.files();
    Map<String, String> present = fingerprints.of(files);
    present.replaceAll((name, content) -> content + " " + readingOptions());
    if (present.equals(known)) {
      return;
    }
    List<SourceFile> due =
        files.stream()
            .dropWhile(file -> Objects.equals(known.get(file.name()), present.get(file.name())))
            .toList();
    kept.takeIn(
        intake -> {
          if (forgetsKept) {
            intake.forgetEverything();
          }
          known.keySet().stream()
              .filter(name -> !present.containsKey(name))
              .forEach(intake::forgetFile);
          due.forEach(
              file ->
                  intake.addFile(
                      file.name(),
                      requireNonNull(present.get(file.name())),
                      records -> keep(file, records)));
          listing.checkUnchanged(due);
        });
    forgetsKept = false;
  }

  private void keep(SourceFile file, KeptRecords.FileIntake records) {
    String keyFields = keyRecipe();
    RecordSink sink =
        new ShapingSink(
            new RecordShaper(plan, source),
            source.origin(),
            recordsRead,
            (raw, shaped) ->
                records.add(
                    shaped.hasOwnKey() ? keyFields : KeptRecords.BY_PLACE,
                    KeptFields.keep(shaped.key(), raw)));
    FileRecords.read(file, source.origin(), sink);
  }

  /** A kept record is shaped anew, since the definition may have changed since it was read. */
  private void replay(KeptRecords.Kept record, RecordShaper shaper, Spool spool) {
    if (record.fields() == null && record.problem() == null) {
      spool.add(record.key(), SourceContent.NOTHING);
      return;
    }
    ShapedRecord shaped = shaper.shape(keptFields.restore(record));
    SourceContent content = shaped.content();
    if (record.repeated()) {
      List<Finding> findings = new ArrayList<>(content.findings());
      findings.add(Finding.ofSource(ActivityCode.DUPLICATE_KEYS, source.alias(), shaped.key(), ""));
      content = new SourceContent(content.values(), content.contentHash(), findings);
    }
    spool.add(shaped.hasOwnKey() ? shaped.key() : record.key(), content);
  }

  /** A file that is still there is read again when the way to read it, or its key, changes. */
  private String readingOptions() {
    FileOrigin origin = source.origin();
    return Arrays.asList(
            origin.format(), origin.header(), origin.delimiter(), origin.encoding(), keyRecipe())
        .toString();
  }

  /**
   * What a record's key is made from. Records are kept apart by it, since another recipe's keys
   * mean other rows.
   */
  private String keyRecipe() {
    Shaping shaping = source.shaping();
    List<Value> recipe = new ArrayList<>();
    for (String field : shaping.key()) {
      recipe.add(Value.of(field));
      for (Map.Entry<String, String> rename : shaping.renames().entrySet()) {
        if (rename.getValue().equals(field)) {
          recipe.add(Value.of(rename.getKey()));
        }
      }
      Stream.of(shaping.types().get(field), shaping.computed().get(field))
          .filter(Objects::nonNull)
          .forEach(step -> recipe.add(Value.of(step.toString())));
    }
    return Keys.published(Keys.of(recipe));
  }
}
