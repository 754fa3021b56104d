package dev.composite.job.deliver;

import dev.composite.store.StoredComposite;
import java.io.IOException;

/**
 * Keeps one target equal to what the store has published. After a transient {@link
 * ConnectorException} it is closed and made anew.
 */
interface TargetSink extends AutoCloseable {
  /** Fails if the target has gone since it was last used. */
  default void probe() {}

  /** Sends whatever the target lacks of the table as it stands here. */
  void deliver(StoredComposite table) throws IOException;

  /** False if the last delivery has sent nothing, because it must wait for something. */
  default boolean isReady() {
    return true;
  }

  /**
   * Does what the last delivery has left for a moment at which no read of the store is open.
   * Returns whether there was anything, so that the delivery is made again.
   */
  default boolean prepare() throws IOException {
    return false;
  }

  /**
   * Has the next delivery compare every value, and write the rows that differ. A sink that cannot
   * returns false. It is then made anew with no progress on record, and so sends everything again.
   */
  default boolean mend() {
    return false;
  }

  @Override
  default void close() {}
}
