package dev.composite.job.deliver;

import dev.composite.config.plan.Target;
import java.io.IOException;

/**
 * A target whose rows can be read back, for {@code composite verify}. How any target is mended is
 * up to {@link TargetSink#mend}.
 */
public interface ReadableTarget extends Target {
  /**
   * Reads all that it holds, and reports each row that is not as the store has it. It changes
   * nothing, and may run beside a job. It need not care for rows that are on their way or were
   * refused, since the verification sorts those out.
   */
  void compare(Verification verification) throws IOException;
}
