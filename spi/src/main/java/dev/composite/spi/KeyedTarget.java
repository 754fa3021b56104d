package dev.composite.spi;

import dev.composite.config.plan.Target;
import java.io.IOException;
import java.util.Optional;

/**
 * A target that holds each row under a key. It says what it holds, and applies pages of rows. The
 * runtime works out what it lacks, and mends it. {@link ChangeTarget} is the short form.
 *
 * <p>An {@link IOException} counts as a transient {@link ConnectorException}, after which the
 * session is closed and another is opened.
 */
public interface KeyedTarget extends Target {
  /**
   * For {@code composite check}. Fails if it could not be written, and changes nothing. Returns a
   * sentence on what a job would first set up, or nothing.
   */
  String check(TargetLayout layout) throws IOException;

  /** Called as a job starts, so that a wrong password shows before a long load has ended. */
  TargetSession connect(DeliveryContext context) throws IOException;

  /**
   * For {@code composite verify}, which may run beside a job. It changes nothing. Empty if the rows
   * cannot be read back.
   */
  default Optional<TargetReader> read(TargetLayout layout) throws IOException {
    return Optional.empty();
  }

  /** Whether it has rows that no composite has written, and that would stay beside ours. */
  default boolean hasRowsOfItsOwn() {
    return false;
  }
}
