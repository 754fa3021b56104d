package dev.composite.operators.state;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The heap that one subtask's cache takes. All the caches of a process, or of one job on a cluster,
 * share an eighth of it unless a system property says otherwise.
 */
public final class HeapAccount implements AutoCloseable {
  private static final long MEGABYTE = 1 << 20;

  public static final long SHARED_BYTES =
      Long.getLong("composite.cache.megabytes", Runtime.getRuntime().maxMemory() / 8 / MEGABYTE)
          * MEGABYTE;
  private static final AtomicLong ALL_BYTES = new AtomicLong();
  private static final AtomicInteger OPEN_ACCOUNTS = new AtomicInteger();

  private final long mostBytes;
  private long bytes;

  public HeapAccount(long mostBytes) {
    this.mostBytes = mostBytes;
    OPEN_ACCOUNTS.incrementAndGet();
  }

  void add(long more) {
    bytes += more;
    ALL_BYTES.addAndGet(more);
  }

  /**
   * A cache may borrow what the others leave, and gives it back when it next grows, or at a
   * checkpoint.
   */
  boolean isOverdrawn() {
    return bytes > mostBytes
        || (ALL_BYTES.get() > SHARED_BYTES && bytes > SHARED_BYTES / OPEN_ACCOUNTS.get());
  }

  @Override
  public void close() {
    add(-bytes);
    OPEN_ACCOUNTS.decrementAndGet();
  }
}
