package dev.composite.job.poll;

import dev.composite.config.plan.Plan;
import dev.composite.config.plan.SourcePlan;
import org.apache.flink.metrics.Counter;

/** One source of one job, as each kind of poller needs it. */
record PolledSource(Plan plan, SourcePlan source, ReadOptions options, Counter recordsRead) {
  boolean startsFromNothing() {
    return options.freshness() == ReadOptions.Freshness.FROM_NOTHING;
  }
}
