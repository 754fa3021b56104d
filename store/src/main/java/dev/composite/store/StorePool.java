package dev.composite.store;

import com.zaxxer.hikari.HikariDataSource;
import java.time.Duration;
import java.util.function.Function;

/** A bounded pool of connections to one store, for a server whose requests come on many threads. */
public final class StorePool implements AutoCloseable {
  private static final int MOST_CONNECTIONS = 16;
  private static final Duration LONGEST_WAIT = Duration.ofSeconds(10);

  private final StoreAddress address;
  private final Backend backend;
  private final HikariDataSource connections = new HikariDataSource();

  public StorePool(StoreAddress address) {
    Store.open(address).close(); // It migrates the store.
    this.address = address;
    backend = Backend.of(address);
    connections.setDataSource(backend.dataSource());
    connections.setPoolName("store");
    connections.setMaximumPoolSize(MOST_CONNECTIONS);
    connections.setMinimumIdle(0);
    connections.setConnectionTimeout(LONGEST_WAIT.toMillis());
    connections.setInitializationFailTimeout(-1);
  }

  public <T> T use(Function<Store, T> work) {
    try (Store store =
        new Store(address, backend, () -> Backend.handle(connections::getConnection))) {
      return work.apply(store);
    }
  }

  @Override
  public void close() {
    connections.close();
  }
}
