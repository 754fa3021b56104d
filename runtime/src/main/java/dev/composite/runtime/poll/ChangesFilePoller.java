package dev.composite.runtime.poll;

import static java.util.Objects.requireNonNull;

import dev.composite.config.value.Schema;
import dev.composite.config.value.Value;
import dev.composite.runtime.record.FileListing;
import dev.composite.runtime.record.FileRecords;
import dev.composite.runtime.record.RecordShaper;
import dev.composite.spi.FileSource;
import dev.composite.spi.RawRecord;
import dev.composite.spi.RecordSink;
import dev.composite.spi.SourceFile;
import dev.composite.store.sources.KeptRecords;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/**
 * Reads files that are each a batch of changes. They go into the store first, and the dataflow is
 * fed from there. So under {@code read: changes} a file may be deleted once it is read, and a
 * rebuild still has its rows. A changelog that is read whole starts from nothing each time.
 */
final class ChangesFilePoller implements Poller {
  private static final Pattern DECIMAL_COMMA = Pattern.compile("-?[\\d.]+,\\d{1,2}");

  private final PolledSource polled;
  private final FileSource origin;
  private final DriftGuard guard;
  private final KeptSource kept;
  private final FileListing listing;
  private final Rewrites rewrites;
  private final FileFingerprints fingerprints = new FileFingerprints();
  private final BrokenFiles brokenFiles = new BrokenFiles();
  private boolean fresh;
  private Schema declared = Schema.NONE;

  ChangesFilePoller(PolledSource polled, FileSource origin, DriftGuard guard) {
    this.polled = polled;
    this.origin = origin;
    this.guard = guard;
    rewrites = new Rewrites(polled);
    kept = new KeptSource(polled.plan(), polled.source(), polled.options());
    listing = new FileListing(origin);
    fresh = polled.startsFromNothing();
  }

  @Override
  public Optional<Read> poll(Position position, Supplier<Spool> spool) throws InterruptedException {
    List<SourceFile> files = listing.listWhenStill();
    if (files.isEmpty() && (startsOver() || kept.records().lastSequence() == 0)) {
      throw listing.nothingMatches();
    }
    kept.numberAfter(position);
    return rewrites.watch(
        files,
        () -> {
          brokenFiles.attempt(files, () -> takeIn(files));
          return kept.replay(position, declared, !origin.reading().changes(), spool);
        });
  }

  @Override
  public void close() {
    kept.close();
    listing.close();
  }

  private boolean startsOver() {
    return fresh || !origin.reading().changes();
  }

  /** Files after one that has changed are applied again, so that the later file always stands. */
  private void takeIn(List<SourceFile> files) {
    Map<String, String> known = new HashMap<>(fresh ? Map.of() : kept.records().marks());
    Map<String, String> present = fingerprints.of(files);
    adoptReleasedMarks(known, present);
    present.replaceAll((name, content) -> content + " " + readingOptions());
    if (present.equals(known)) {
      guard.endBatches();
      return;
    }
    Predicate<SourceFile> isRead =
        file -> Objects.equals(known.get(file.name()), present.get(file.name()));
    List<SourceFile> due = startsOver() ? files : files.stream().dropWhile(isRead).toList();
    boolean isWholeSource = !origin.reading().changes() && files.size() == 1;
    RecordShaper shaper = guard.newShaper();
    KeptRecords store = kept.records();
    store.takeIn(
        intake -> {
          if (startsOver()) {
            intake.forgetEverything();
          }
          known.keySet().stream()
              .filter(name -> !present.containsKey(name))
              .forEach(intake::forgetFile);
          for (SourceFile file : due) {
            String mark = requireNonNull(present.get(file.name()));
            intake.addFile(
                file.name(), mark, records -> keep(file, isWholeSource, shaper, records));
          }
          listing.checkUnchanged(due);
          guard.endBatches();
        });
    declared = shaper.schema();
    fresh = false;
  }

  /** A batch whose records can be parsed removes no row by being bad, so later ones may flow. */
  private void keep(
      SourceFile file, boolean isWholeSource, RecordShaper shaper, KeptRecords.FileIntake records) {
    Rewrites.Tally tally = rewrites.tally(file);
    Set<String> doubts = new HashSet<>();
    ShapingSink rows =
        new ShapingSink(
            shaper,
            polled.recordsRead(),
            (raw, shaped) -> {
              records.add(kept.keep(raw, shaped));
              tally.count(shaped.key());
              if (doubts.isEmpty() && suggestsDecimalCommas(raw)) {
                doubts.add(
                    "a decimal point, although %s seems to have a decimal comma (`decimal` settles it)"
                        .formatted(raw.place().get()));
              }
            });
    BadRecords broken = new BadRecords();
    RecordSink sink =
        origin.reading().debezium()
            ? new ChangelogSink(
                shaper, polled.plan().zone(), polled.source().shaping(), kept, records, rows)
            : rows;
    FileRecords.read(file, origin.reading(), broken.watching(sink));
    tally.end();
    broken.refuseIfAll(file.name());
    if (isWholeSource) {
      rows.badRecords().refuseIfAll(file.name());
    }
    doubts.forEach(rows::assume);
    shaper.assume(file.name(), rows.assumptions());
  }

  /** A batch is too small to tell the form by, but 1.500 must not pass for 1.5 without a word. */
  private boolean suggestsDecimalCommas(RawRecord raw) {
    return origin.reading().decimalMark() == null
        && !polled.source().needs().isEmpty()
        && raw.values().stream()
            .anyMatch(
                cell -> cell instanceof Value.Text && DECIMAL_COMMA.matcher(cell.text()).matches());
  }

  /** A file that is still there is read again when the way to read it, or its key, changes. */
  private String readingOptions() {
    Map<String, Object> options = new TreeMap<>(origin.reading().settings().values());
    options.remove(requireNonNull(origin.reading().settings().kind()).name());
    return options + kept.keyRecipe() + (origin.reading().changes() ? "" : WholeFilePoller.RULES);
  }

  /**
   * Store format 6 has the options in square brackets. Its batches must not be applied again, over
   * later ones whose files are gone.
   */
  private void adoptReleasedMarks(Map<String, String> known, Map<String, String> contents) {
    for (Map.Entry<String, String> file : contents.entrySet()) {
      String mark = known.getOrDefault(file.getKey(), "");
      boolean isReleased = mark.startsWith(file.getValue() + " [") && !mark.contains("] whole");
      if (!startsOver() && isReleased && mark.contains(kept.keyRecipe() + "]")) {
        String adopted = file.getValue() + " " + readingOptions();
        kept.records().takeIn(intake -> intake.mark(file.getKey(), adopted));
        known.put(file.getKey(), adopted);
      }
    }
  }
}
