package dev.composite.job.deliver;

import dev.composite.config.plan.Plan;
import dev.composite.config.plan.Target;
import dev.composite.config.table.TableLayout;

/** A target that works out for itself what it lacks, and so needs the store. Few have to. */
public interface ReconcilingTarget extends Target {
  TargetSink open(SinkContext context);

  /**
   * Fails if it could not be written, and changes nothing. Returns what a job would first set up,
   * if anything.
   */
  String check(Plan plan, TableLayout layout);
}
