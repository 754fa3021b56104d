package dev.composite.job.deliver;

import dev.composite.config.plan.Target;
import dev.composite.store.activity.Activity;
import java.util.List;

/** A target that can be told that a job is failing, by neither that job nor the store. */
public interface AlarmTarget extends Target {
  /**
   * The calls that tell it what has begun or ended between two moments, in order. One that throws
   * may be made again.
   */
  List<Runnable> alarms(String id, Activity before, Activity after);
}
