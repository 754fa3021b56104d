package dev.composite.job.deliver;

import dev.composite.flink.WorkQueue;
import java.util.function.Supplier;

/** A target's subtasks after the first, which take shares of its large windows from a queue. */
record Helpers(int count, Supplier<WorkQueue> queue) {
  static final Helpers NONE =
      new Helpers(
          0,
          () -> {
            throw new IllegalStateException("There is nobody to share with");
          });
}
