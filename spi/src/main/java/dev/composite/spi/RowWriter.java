package dev.composite.spi;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Writes pages of rows in one set of columns. What the runtime does for a target that may lack rows
 * depends on what its writer can tell:
 *
 * <ul>
 *   <li>With an {@link #index}, it is compared with the table and watched, and is sent only the
 *       rows that differ.
 *   <li>A {@link MessageWriter} says itself when it has lost messages, and is then sent every row.
 *   <li>Any other is sent every row when its columns change, or someone asks for a mend.
 * </ul>
 */
public interface RowWriter extends AutoCloseable {
  /** How the pages of one window are written. No two pages of a window have the same key. */
  enum WriteMode {
    /** One after another. */
    SERIAL,
    /** One after another, within {@link RowWriter#inTransaction}. */
    ATOMIC
  }

  /**
   * Returns the rows that were refused, each key with its reason, once the others are durable. A
   * row may come twice, and a removal may be of a row that is not there. If the system refuses only
   * whole pages, {@link Bisection} finds the rows at fault.
   */
  Map<String, String> write(List<TargetRow> page) throws IOException;

  /** As {@link #write}, while a target whose index was empty is filled. */
  default Map<String, String> load(List<TargetRow> page) throws IOException {
    return write(page);
  }

  /** The runtime does not close it. */
  default Optional<RowIndex> index() {
    return Optional.empty();
  }

  /**
   * Hands over the keys of a target that has no index, a page of up to 1,000 at a time, so that
   * those which the table does not have are removed. Their versions may be 0.
   */
  default void list(Consumer<List<RowVersion>> pages) throws IOException {}

  /**
   * Differs when a row would be written otherwise, which has every row written again.
   *
   * @param columns differs when any of the target's names is written from another column
   */
  default String format(String columns) {
    return columns;
  }

  /** Whether it has refused a row that a writer opened on today's values would take. */
  default boolean isOutgrown() {
    return false;
  }

  default WriteMode mode() {
    return WriteMode.SERIAL;
  }

  /** Commits all the writes of the window, or none. It may undo them, and run the window again. */
  default void inTransaction(Runnable window) {
    window.run();
  }

  /**
   * For a {@link SharedTarget}, ahead of a window of some rows and outside its transaction. Empty
   * if this writer had better send them all.
   */
  default Optional<SharedTarget.Sharing> share(long rows) {
    return Optional.empty();
  }

  @Override
  default void close() {}
}
