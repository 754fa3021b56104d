package dev.composite.runtime.deliver;

import dev.composite.store.StoredComposite;
import java.io.IOException;

/**
 * Keeps one target equal to what the store has published. After a transient {@link
 * ConnectorException} it is closed and made anew.
 */
public interface TargetSink extends AutoCloseable {
  /** Fails if the target has gone since it was last used. */
  default void probe() {}

  /** Sends whatever the target lacks of the table as it stands here. */
  void deliver(StoredComposite table) throws IOException;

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
