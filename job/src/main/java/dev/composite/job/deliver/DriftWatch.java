package dev.composite.job.deliver;

import dev.composite.spi.RowIndex;
import dev.composite.spi.RowVersion;
import dev.composite.store.rows.StoredRow;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;

/**
 * Notices that a target with an index has lost what it was sent.
 *
 * <p>One that was emptied, or set back to any earlier moment, lacks the last writes. So a few of
 * those are kept as samples, and looked up before each window, which could cover them. That costs
 * the same for a target of any size. What spares the samples is left to a checksum, which reads the
 * whole target, and rests for as long as its cost demands.
 */
final class DriftWatch {
  /** Of rows, and of removals, which an empty target would satisfy. */
  static final int SAMPLES_OF_A_KIND = 16;

  private static final Duration SHORTEST_REST = Duration.ofSeconds(20);
  private static final int REST_PER_CHECKSUM = 100;

  /** An app may undo each mend at once. */
  private static final int REST_PER_MEND = 5;

  private static final Duration LONGEST_REST_AFTER_A_MEND = Duration.ofSeconds(30);
  private static final Duration LONGEST_WITHOUT_A_SUM = Duration.ofHours(1);

  /** It may only count the rows, unless it must sum their versions. */
  interface DriftMeasure {
    Drift take(boolean mustSum);
  }

  private final Clock clock;
  private final Map<String, RowVersion> samples = new LinkedHashMap<>();
  private boolean lacksASample;
  private Instant nextMend = Instant.MIN;
  private Instant nextChecksum;
  private Instant lastSum;

  /** What the target's checksum differs by for a good reason, such as rows that it refuses. */
  private Drift explainedDrift = Drift.NONE;

  DriftWatch(Clock clock) {
    this.clock = clock;
    lastSum = clock.instant();
    nextChecksum = lastSum.plus(SHORTEST_REST);
  }

  /** Starts afresh, with rows that the target has or is about to be compared on. */
  void begin(List<RowVersion> newest) {
    samples.clear();
    lacksASample = false;
    newest.forEach(this::add);
  }

  void wrote(List<StoredRow> page, Set<String> refused) {
    samples.keySet().removeAll(refused);
    RowVersion another = null;
    for (StoredRow row : page) {
      if (samples.containsKey(row.key())) {
        samples.put(row.key(), versionOf(row));
      } else if (another == null && !refused.contains(row.key())) {
        another = versionOf(row);
      }
    }
    if (another != null) {
      add(another);
    }
  }

  /** Before a window. */
  void checkSamples(RowIndex index, Runnable mend) {
    if (!lacksASample) {
      Map<String, RowVersion> held = index.lookUp(List.copyOf(samples.keySet()));
      lacksASample =
          samples.values().stream().anyMatch(row -> !row.isReachedBy(held.get(row.key())));
    }
    Instant began = clock.instant();
    if (lacksASample && began.isAfter(nextMend)) {
      mend.run();
      Duration rest = since(began).multipliedBy(REST_PER_MEND);
      nextMend = clock.instant().plus(Collections.min(List.of(rest, LONGEST_REST_AFTER_A_MEND)));
    }
  }

  /** After a window. The mend tells whether the target had lost anything. */
  void checkSum(DriftMeasure measure, BooleanSupplier mend) {
    Instant began = clock.instant();
    if (began.isBefore(nextChecksum)) {
      return;
    }
    Drift drift = measure.take(began.isAfter(lastSum.plus(LONGEST_WITHOUT_A_SUM)));
    lastSum = drift.versions().isPresent() ? began : lastSum;
    Duration cost = since(began);
    if (drift.isExplainedBy(Drift.NONE)) {
      explainedDrift = Drift.NONE;
    } else if (!drift.isExplainedBy(explainedDrift) && !mend.getAsBoolean()) {
      explainedDrift = drift;
      cost = since(began);
    }
    Duration rest = Collections.max(List.of(SHORTEST_REST, cost.multipliedBy(REST_PER_CHECKSUM)));
    nextChecksum = clock.instant().plus(rest);
  }

  private Duration since(Instant began) {
    return Duration.between(began, clock.instant());
  }

  private void add(RowVersion sample) {
    samples.put(sample.key(), sample);
    List<RowVersion> alike =
        samples.values().stream().filter(row -> row.removed() == sample.removed()).toList();
    alike.stream()
        .limit(Math.max(0, alike.size() - SAMPLES_OF_A_KIND))
        .forEach(oldest -> samples.remove(oldest.key()));
  }

  private static RowVersion versionOf(StoredRow row) {
    return new RowVersion(row.key(), row.version(), row.isRemoved());
  }
}
