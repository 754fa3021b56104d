package dev.composite.spi;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Works through pages on several threads at once, so that no single connection bounds the rate.
 * Each thread is a shard, and has a number, under which its user keeps a connection.
 *
 * <p>An executor would neither tie a connection to a thread nor wait for all of them after a
 * failure.
 */
public final class Shards {
  private static final Logger LOG = LoggerFactory.getLogger(Shards.class);

  /** Each takes a connection, and PostgreSQL allows a hundred by default. */
  public static final int MOST = 8;

  /** A pooler that is full lets a connection wait, which every large window would pay for. */
  private static final Duration LIMIT_REMEMBERED = Duration.ofMinutes(10);

  private final int count;
  private volatile int reachable;
  private volatile long limitedUntilNanos = System.nanoTime();

  /** There are as many as the job has subtasks, up to {@link #MOST}. */
  public Shards(int parallelism) {
    count = Math.min(parallelism, MOST);
  }

  public static Shards one() {
    return new Shards(1);
  }

  /**
   * Returns once each page has been handled by one shard. After a failure no further page is begun,
   * and it is thrown once all shards have stopped.
   *
   * @param workers connects a shard. If any but the first cannot connect, the others do its share.
   */
  public <T> void forEach(List<T> pages, IntFunction<Consumer<T>> workers) {
    Queue<T> waiting = new ConcurrentLinkedQueue<>(pages);
    int needed = Math.min(available(), pages.size());
    if (needed == 1) {
      work(0, workers, waiting);
      return;
    }
    AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
    List<Thread> threads = new ArrayList<>();
    for (int number = 0; number < needed; number++) {
      int shard = number;
      String name = Thread.currentThread().getName() + ", shard " + shard;
      Thread thread = new Thread(() -> work(shard, workers, waiting), name);
      thread.setUncaughtExceptionHandler(
          (ended, thrown) -> {
            waiting.clear();
            failure.compareAndSet(null, thrown);
          });
      thread.start();
      threads.add(thread);
    }
    join(threads, waiting::clear);
    if (failure.get() instanceof Error error) {
      throw error;
    }
    if (failure.get() instanceof RuntimeException exception) {
      throw exception;
    }
  }

  private <T> void work(int shard, IntFunction<Consumer<T>> workers, Queue<T> waiting) {
    Consumer<T> worker;
    try {
      worker = workers.apply(shard);
    } catch (RuntimeException cannotConnect) {
      if (shard == 0) {
        throw cannotConnect;
      }
      LOG.warn("{} cannot connect, so fewer shards write", Thread.currentThread().getName());
      limitTo(shard);
      return;
    }
    for (T page = waiting.poll(); page != null; page = waiting.poll()) {
      worker.accept(page);
    }
  }

  private int available() {
    return System.nanoTime() - limitedUntilNanos < 0 ? reachable : count;
  }

  private synchronized void limitTo(int shards) {
    reachable = Math.min(available(), shards);
    limitedUntilNanos = System.nanoTime() + LIMIT_REMEMBERED.toNanos();
  }

  /** An interrupt is passed on, as it is what ends a wait for a server. */
  private static void join(List<Thread> threads, Runnable abandon) {
    boolean isInterrupted = false;
    while (threads.stream().anyMatch(Thread::isAlive)) {
      try {
        for (Thread thread : threads) {
          thread.join();
        }
      } catch (InterruptedException stopping) {
        isInterrupted = true;
        abandon.run();
        threads.forEach(Thread::interrupt);
      }
    }
    if (isInterrupted) {
      Thread.currentThread().interrupt();
      throw new CancellationException("The job is stopping");
    }
  }
}
