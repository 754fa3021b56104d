package dev.composite.connectors.poll;

import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Reads one source, each time that it is asked, on a thread of its own. */
interface Poller extends AutoCloseable {
  /** What a complete read has reached. Its records are in the spool. */
  record Read(String cursor, List<String> fields) {}

  /**
   * Spools what has changed since a position. Throws {@link UnreadableSourceException} if that
   * cannot be read completely.
   *
   * @param spool makes the spool when it is first needed
   * @return nothing if the source is as it was at that position
   */
  Optional<Read> poll(Position position, Supplier<Spool> spool) throws InterruptedException;

  @Override
  default void close() {}
}
