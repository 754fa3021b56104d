package dev.composite.store;

import java.time.Clock;

/**
 * One connection to the store, which threads use in turn. If it is lost, the call in progress fails
 * and the next connects again.
 */
public final class Store implements AutoCloseable {
  private final Session session;

  Store(Session session) {
    this.session = session;
  }

  /** Opens the store, creating and migrating it as needed. */
  public static Store open(StoreAddress address) {
    Backend backend = Backend.of(address);
    return new Store(new Session(address, backend, () -> Migrations.connect(backend, address)));
  }

  public Clock clock() {
    return session.clock();
  }

  public Catalog catalog() {
    return new Catalog(session);
  }

  @Override
  public void close() {
    session.close();
  }

  Session session() {
    return session;
  }
}
