package dev.composite.store;

import dev.composite.spi.Shards;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * The connections of the {@link Shards} after the first. Only large windows need them, so each is
 * opened when it is asked for, and given up once it has been idle for a while.
 *
 * <p>It is no pool: a shard keeps its own connection, with what it has prepared there, and a pool
 * would close idle ones on a thread of its own.
 *
 * @param <C> a connection
 */
public final class SpareConnections<C> {
  private static final Duration LONGEST_IDLE = Duration.ofSeconds(10);

  private final Supplier<C> open;
  private final Consumer<C> close;
  private final Map<Integer, Spare<C>> byShard = new ConcurrentHashMap<>();

  private record Spare<C>(C connection, long askedNanos) {}

  public SpareConnections(Supplier<C> open, Consumer<C> close) {
    this.open = open;
    this.close = close;
  }

  /** Each shard may ask on its own thread. */
  public C of(int shard) {
    Spare<C> known = byShard.get(shard);
    C connection = known == null ? open.get() : known.connection();
    byShard.put(shard, new Spare<>(connection, System.nanoTime()));
    return connection;
  }

  /** For when no shard is at work. */
  public void closeIdle() {
    closeIdleFor(LONGEST_IDLE);
  }

  /** For when no shard is at work. */
  public void closeAll() {
    closeIdleFor(Duration.ZERO);
  }

  private void closeIdleFor(Duration idle) {
    byShard.forEach(
        (shard, spare) -> {
          if (System.nanoTime() - spare.askedNanos() >= idle.toNanos()
              && byShard.remove(shard) != null) {
            close.accept(spare.connection());
          }
        });
  }
}
