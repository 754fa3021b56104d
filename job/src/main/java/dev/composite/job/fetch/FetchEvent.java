package dev.composite.job.fetch;

import java.io.IOException;
import java.util.function.Consumer;
import org.apache.flink.core.io.InputStatus;

/** What a fetcher tells its task about one source, which is known by its index in the plan. */
public sealed interface FetchEvent<T> {
  int source();

  /**
   * The source counts as loading until its commit, and no window is published meanwhile. If a
   * restore lands in between, the source is read again from this position.
   */
  record BeginRead<T>(int source, Position position) implements FetchEvent<T> {}

  /** Upserts, deletes and truncations that wait in a {@link Spool}. */
  non-sealed interface SpooledChanges<T> extends FetchEvent<T>, AutoCloseable {
    /**
     * Emits the next few. {@code NOTHING_AVAILABLE} asks for a barrier ahead of the rest, which
     * only a source that is loading may do.
     */
    InputStatus emit(Consumer<T> output) throws IOException;

    @Override
    void close();
  }

  /** The changes so far are complete, and have led to this position. */
  record CommitRead<T>(int source, Position position) implements FetchEvent<T> {}

  /**
   * The source stays where it is.
   *
   * @param unreadable why it cannot be read, or nothing if it is only unchanged
   */
  record NothingRead<T>(int source, String unreadable) implements FetchEvent<T> {}
}
