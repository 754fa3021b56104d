package dev.composite.spi;

import java.io.IOException;
import java.util.List;

/**
 * A {@link KeyedTarget} that several of a job's subtasks can write, each from its own machine. The
 * first has the session, and asks its writer to {@link RowWriter#share} a large window. The others
 * each get a <em>share</em>: the live rows of one range of keys. If one of them fails, or refuses a
 * row, the first sends that share itself.
 */
public interface SharedTarget extends KeyedTarget {
  /** The first writer's side of one shared window. It is closed once every share has ended. */
  interface Sharing extends AutoCloseable {
    /** What the others need to {@link #join}. It passes the JobManager, so it holds no secret. */
    String invitation();

    /**
     * Makes a share that was written whole part of the window, within its transaction if it has
     * one. Returns false, having changed nothing, if it cannot. It is called again if the window
     * is.
     *
     * @param isLoad as for {@link RowWriter#load}
     */
    default boolean adopt(String ticket, long rows, boolean isLoad) {
      return true;
    }

    @Override
    default void close() {}
  }

  /** For one thread at a time, and one set of columns. */
  interface ShareWriter extends AutoCloseable {
    /**
     * Writes a page, or stages it for the first writer. Returns whether it has taken every row.
     *
     * @param ticket names the share
     * @param isLoad as for {@link RowWriter#load}
     */
    boolean write(String ticket, List<TargetRow> page, boolean isLoad) throws IOException;

    @Override
    void close();
  }

  /** The target is ready for the layout, and must not be set up again. */
  ShareWriter join(TargetLayout layout, String invitation, DeliveryContext context)
      throws IOException;
}
