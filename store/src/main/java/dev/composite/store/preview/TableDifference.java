package dev.composite.store.preview;

import dev.composite.store.log.LogEntry;
import dev.composite.store.rows.Changes;
import dev.composite.store.rows.RowComparison;
import dev.composite.store.rows.RowEntry;
import dev.composite.store.rows.SampleChange;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Counts what would turn a published table into another. */
final class TableDifference {
  private static final int SAMPLES = 10;
  private static final int LEAST_OF_A_KIND = 3;

  private final Predicate<String> isReviewed;
  private final List<SampleChange> samples = new ArrayList<>();
  private final Map<LogEntry.Outcome, Long> counts = new EnumMap<>(LogEntry.Outcome.class);
  private long reviewedRemovals;

  TableDifference(Predicate<String> isReviewed) {
    this.isReviewed = isReviewed;
  }

  void add(RowEntry change) {
    long ofItsKind = counts.merge(change.outcome(), 1L, Long::sum);
    if (samples.size() < SAMPLES || ofItsKind <= LEAST_OF_A_KIND) {
      RowComparison.describe(change).ifPresent(samples::add);
    }
    reviewedRemovals += change.isRemoval() && isReviewed.test(change.key()) ? 1 : 0;
  }

  Changes changes() {
    return Changes.of(outcome -> counts.getOrDefault(outcome, 0L));
  }

  /** The removed rows that no review has shown. */
  long unforeseen() {
    return changes().removed() - reviewedRemovals;
  }

  List<SampleChange> samples() {
    return samples;
  }
}
