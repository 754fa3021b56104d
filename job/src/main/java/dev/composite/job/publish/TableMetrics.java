package dev.composite.job.publish;

import dev.composite.config.gate.Breach;
import dev.composite.config.plan.Plan;
import dev.composite.config.table.ActivityCode;
import dev.composite.config.table.Status;
import dev.composite.operators.runtime.MetricGroups;
import dev.composite.store.Store;
import dev.composite.store.StoredComposite;
import dev.composite.store.activity.Activity;
import dev.composite.store.activity.ActivityReader;
import dev.composite.store.publish.Publisher;
import dev.composite.store.reviews.Review;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.MetricGroup;

/**
 * Gauges of what the store says about a table. They come from there, and not from counting records,
 * so they are right after a restore.
 */
final class TableMetrics {
  private static final double MILLISECONDS_A_SECOND = 1_000;

  private final String id;
  private final Store store;
  private final Counter rowsPublished;

  private long revision = -1;
  private volatile Activity activity = Activity.NOT_BUILT;
  private volatile long heldRows;
  private volatile Instant lastReleased = Instant.EPOCH;

  TableMetrics(Plan plan, Store store, MetricGroup operator) {
    this.id = plan.id();
    this.store = store;
    MetricGroup table = MetricGroups.table(operator, id);
    rowsPublished = table.counter("numRowsPublished");
    table.gauge("rows", () -> activity.rows());
    table.gauge("failed", () -> activity.status() == Status.FAILED ? 1 : 0);
    table.gauge(
        "reviewPending", () -> activity.openReview().filter(Review::isPending).isPresent() ? 1 : 0);
    table.gauge(
        "expressionErrors", () -> count(topic -> topic.code() == ActivityCode.EXPRESSION_ERROR));
    table.gauge("fanoutRatio", this::fanoutRatio);
    table.gauge(
        "fanoutThreshold",
        () -> activity.fanout().map(fanout -> fanout.threshold().doubleValue()).orElse(0.0));
    table.gauge(
        "heldRows",
        () ->
            breach().orElse(null) instanceof Breach.Removal removal ? removal.removed() : heldRows);
    table.gauge(
        "secondsSinceLastWindow",
        () ->
            Duration.between(lastReleased, store.clock().instant()).toMillis()
                / MILLISECONDS_A_SECOND);
    plan.aliases()
        .forEach(
            alias ->
                MetricGroups.source(operator, id, alias)
                    .gauge("unmatchedKeys", () -> count(ActivityCode.UNMATCHED_KEYS, alias)));
    for (String target : plan.targetLabels()) {
      MetricGroups.target(operator, id, target)
          .gauge("rowsNotDelivered", () -> count(ActivityCode.NOT_DELIVERED, target));
    }
  }

  /** Reads the activity again only if it may have changed. */
  void refresh(Publisher publisher, StoredComposite table) {
    lastReleased = publisher.lastReleased();
    heldRows = publisher.heldRows();
    rowsPublished.inc(publisher.rowsPublished() - rowsPublished.getCount());
    if (table.revision() != revision) {
      revision = table.revision();
      activity = new ActivityReader(store).readWithoutSamples(id);
    }
  }

  private Optional<Breach> breach() {
    return activity.openReview().map(Review::breach);
  }

  /** While a review holds the join, its ratio says more than the published one. */
  private double fanoutRatio() {
    return breach().orElse(null) instanceof Breach.Fanout held
        ? held.ratio().doubleValue()
        : activity.fanout().map(fanout -> fanout.ratio().doubleValue()).orElse(0.0);
  }

  private long count(ActivityCode code, String under) {
    return count(topic -> topic.code() == code && topic.source().equals(under));
  }

  private long count(Predicate<Activity.Topic> wanted) {
    return activity.entries().stream()
        .filter(entry -> wanted.test(entry.topic()))
        .mapToLong(Activity.Entry::count)
        .sum();
  }
}
