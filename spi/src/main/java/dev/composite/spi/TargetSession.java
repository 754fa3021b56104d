package dev.composite.spi;

import java.io.IOException;
import java.util.Optional;

/** A job's connection to a {@link KeyedTarget}, for one thread at a time. */
public interface TargetSession extends AutoCloseable {
  /**
   * Makes the target ready for some columns. It is called before the first rows, when the columns
   * change, and before each mend. The last writer has been closed by then.
   *
   * @return empty if {@link #prepare} must be called first
   */
  Optional<RowWriter> open(TargetLayout layout) throws IOException;

  /**
   * Does what {@link #open} has put off, at a moment when the job has no transaction open. An index
   * that is built concurrently waits for every snapshot of its database, which may be the store's.
   */
  default void prepare() throws IOException {}

  /** Called every few seconds. Fails if the target has gone or been replaced. */
  default void probe() {}

  @Override
  default void close() {}
}
