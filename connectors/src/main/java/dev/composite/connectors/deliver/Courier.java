package dev.composite.connectors.deliver;

import dev.composite.config.connection.ConnectionException;
import dev.composite.store.StoredComposite;

/**
 * Keeps one target equal to what the store has published. Its methods throw a {@link
 * ConnectionException} while the target is down, and an {@link UnfitTargetException} if it would
 * refuse every row. After the former, it is closed and made anew.
 */
public interface Courier extends AutoCloseable {
  /** Fails if the target has gone since it was last used. */
  void probe();

  /** Sends whatever the target lacks of the table as it stands here. */
  void deliver(StoredComposite table);

  @Override
  void close();
}
