package dev.composite.store;

import java.util.Objects;
import java.util.concurrent.BlockingDeque;
import java.util.concurrent.LinkedBlockingDeque;
import java.util.function.Function;

/** Connections to one store, for a server whose requests come on many threads. */
public final class StorePool implements AutoCloseable {
  private static final int MOST_IDLE = 4;

  private final StoreAddress address;
  private final BlockingDeque<Store> idle = new LinkedBlockingDeque<>(MOST_IDLE);

  public StorePool(StoreAddress address) {
    this.address = address;
  }

  public <T> T use(Function<Store, T> work) {
    Store store = Objects.requireNonNullElseGet(idle.pollFirst(), () -> Store.open(address));
    try {
      return work.apply(store);
    } finally {
      if (!idle.offerFirst(store)) {
        store.close();
      }
    }
  }

  @Override
  public void close() {
    for (Store store = idle.poll(); store != null; store = idle.poll()) {
      store.close();
    }
  }
}
