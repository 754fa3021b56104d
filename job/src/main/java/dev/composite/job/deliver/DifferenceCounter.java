package dev.composite.job.deliver;

import dev.composite.job.deliver.Difference.DifferenceKind;
import dev.composite.job.deliver.TargetReport.DifferenceCounts;
import dev.composite.store.StatementBatch;
import dev.composite.store.delivery.Outbox;
import dev.composite.store.delivery.TargetLedger;
import dev.composite.store.rows.StoredRow;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Tells a target's differences from rows that were refused or are on their way. A row is on its way
 * if the store, asked after the target was, has it at a version that had not been delivered before.
 */
final class DifferenceCounter implements Consumer<Difference> {
  private static final int MOST_SAMPLES = 20;

  private final Outbox latest;
  private final long delivered;
  private final Set<String> refusedKeys;
  private final List<Difference> uncounted = new ArrayList<>();
  private final List<Difference> samples = new ArrayList<>();
  private final Map<DifferenceKind, Long> counts = new EnumMap<>(DifferenceKind.class);
  private long onTheirWay;
  private long newestVersion;

  /** Before the target is read. */
  DifferenceCounter(TargetLedger ledger, long delivered) {
    this.delivered = delivered;
    latest = new Outbox(ledger.job());
    refusedKeys = ledger.findings().refusedKeys();
  }

  @Override
  public void accept(Difference difference) {
    if (!refusedKeys.contains(difference.key())) {
      uncounted.add(difference);
    }
    if (uncounted.size() == StatementBatch.SIZE) {
      count();
    }
  }

  DifferenceCounts finish() {
    count();
    return new DifferenceCounts(
        counts.getOrDefault(DifferenceKind.MISSING, 0L),
        counts.getOrDefault(DifferenceKind.EXTRA, 0L),
        counts.getOrDefault(DifferenceKind.CHANGED, 0L),
        onTheirWay,
        refusedKeys.size(),
        newestVersion,
        List.copyOf(samples));
  }

  private void count() {
    Map<String, StoredRow> stored =
        latest.read(table -> latest.find(uncounted.stream().map(Difference::key).toList()));
    for (Difference difference : uncounted) {
      StoredRow row = stored.get(difference.key());
      if (row != null && row.version() > delivered) {
        onTheirWay++;
        continue;
      }
      counts.merge(difference.kind(), 1L, Long::sum);
      newestVersion = Math.max(newestVersion, difference.version());
      if (samples.size() < MOST_SAMPLES) {
        samples.add(difference);
      }
    }
    uncounted.clear();
  }
}
