package dev.composite.connectors.poll;

import dev.composite.config.plan.DatabaseOrigin;
import dev.composite.config.plan.Plan;
import dev.composite.config.plan.SourcePlan;
import dev.composite.config.value.Keys;
import dev.composite.connectors.jdbc.Cursor;
import dev.composite.connectors.jdbc.TableRecords;
import dev.composite.connectors.record.KeptFields;
import dev.composite.connectors.record.RawRecord;
import dev.composite.connectors.record.RecordShaper;
import dev.composite.connectors.record.RecordSink;
import dev.composite.connectors.record.ShapedRecord;
import dev.composite.store.KeptRecords;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.flink.metrics.Counter;

/**
 * Reads the rows of a table or query whose {@code updatedAt} has advanced, into the store. They are
 * taken in a page at a time, so that a slow database never holds the store's lock. A read that
 * fails halfway still shows nowhere: its cursor stays, and the dataflow is fed only after a
 * complete one.
 */
final class ChangesTablePoller implements Poller {
  private static final int PAGE_ROWS = 5_000;

  private final Plan plan;
  private final SourcePlan source;
  private final DatabaseOrigin origin;
  private final Counter recordsRead;
  private final KeptSource kept;

  /** Another table, query, column or key starts from the beginning. */
  private final String cursorName;

  private boolean fresh;

  ChangesTablePoller(
      Plan plan,
      SourcePlan source,
      DatabaseOrigin origin,
      ReadOptions options,
      Counter recordsRead) {
    this.plan = plan;
    this.source = source;
    this.origin = origin;
    this.recordsRead = recordsRead;
    kept = new KeptSource(plan, source, options);
    cursorName =
        "cursor "
            + Keys.sha256(
                List.of(
                        origin.location(),
                        origin.query(),
                        origin.updatedAt(),
                        kept.keyRecipe(),
                        plan.zone())
                    .toString());
    fresh = options.freshness() == ReadOptions.Freshness.FROM_NOTHING;
  }

  @Override
  public Optional<Read> poll(Position position, Supplier<Spool> spool) {
    String saved = fresh ? "" : kept.records().marks().getOrDefault(cursorName, "");
    Cursor cursor = new Cursor(saved, origin, plan.zone(), Instant.now());
    long beforeRead = kept.records().lastSequence();
    RecordShaper shaper = new RecordShaper(plan, source);
    List<KeptRecords.Kept> page = new ArrayList<>();
    RecordSink sink =
        new ShapingSink(
            shaper,
            recordsRead,
            (raw, shaped) -> {
              page.add(keep(raw, shaper));
              if (page.size() == PAGE_ROWS) {
                takeIn(page, beforeRead);
              }
            });
    new TableRecords(origin, source.shaping().key(), plan.zone()).readAfter(cursor, sink);
    takeIn(page, beforeRead);
    if (!cursor.save().equals(saved)) {
      kept.records().takeIn(intake -> intake.mark(cursorName, cursor.save()));
    }
    return kept.replay(position, shaper.schema(), spool);
  }

  @Override
  public void close() {
    kept.close();
  }

  /** A row that is bad still goes under its key, so that its mended version takes its place. */
  private KeptRecords.Kept keep(RawRecord raw, RecordShaper shaper) {
    return shaper
        .keyOf(raw)
        .map(key -> kept.keep(kept.keyRecipe(), key, raw))
        .orElseGet(
            () ->
                kept.keep(
                    KeptRecords.BY_PLACE,
                    ShapedRecord.keyOfPlace(Keys.sha256(KeptFields.write(raw))),
                    raw));
  }

  private void takeIn(List<KeptRecords.Kept> page, long beforeRead) {
    if (fresh || !page.isEmpty()) {
      kept.records()
          .takeIn(
              intake -> {
                if (fresh) {
                  intake.forgetEverything();
                }
                intake.addRows(page, beforeRead);
              });
    }
    fresh = false;
    page.clear();
  }
}
