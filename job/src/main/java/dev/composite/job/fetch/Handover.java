package dev.composite.job.fetch;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Where fetchers and their task meet. Fetches go one way, and checkpointed positions the other. It
 * is no library's queue, since it holds back every fetcher's first fetch until all are in, and then
 * gives the last source first. In that order a left join makes no padded rows only to retract them.
 */
public final class Handover<T> {
  private static final int LEAST_CAPACITY = 4;
  private static final Duration BETWEEN_HEARTBEATS = Duration.ofMillis(250);

  private final List<Fetch<T>> waiting = new ArrayList<>();
  private final int capacity;
  private int firstFetchesDue;
  private CompletableFuture<Void> available = new CompletableFuture<>();
  private Map<Integer, Position> checkpointed = Map.of();
  private @Nullable Throwable failure;
  private boolean isClosed;

  /** Of several fetchers, each must wait until its first fetch is taken before it puts another. */
  public Handover(int fetchers) {
    firstFetchesDue = fetchers;
    capacity = Math.max(LEAST_CAPACITY, fetchers);
  }

  public void put(Fetch<T> fetch) throws InterruptedException {
    put(fetch, () -> {});
  }

  /** Waits while the job is behind, with heartbeats. If it throws, the fetch is discarded. */
  public void put(Fetch<T> fetch, Runnable heartbeat) throws InterruptedException {
    try {
      while (!offer(fetch)) {
        heartbeat.run();
      }
    } catch (InterruptedException | RuntimeException notTaken) {
      fetch.discard();
      throw notTaken;
    }
  }

  /** Waits until the task has taken all that was put. */
  public synchronized void awaitTaken() throws InterruptedException {
    while (!waiting.isEmpty()) {
      wait();
    }
  }

  /** Waits for a completed checkpoint that has these positions, and no fetch half applied. */
  public synchronized void awaitCheckpoint(Map<Integer, Position> positions)
      throws InterruptedException {
    while (!checkpointed.entrySet().containsAll(positions.entrySet())) {
      wait();
    }
  }

  /** As the last such checkpoint has it; the start until there has been one. */
  public synchronized Position checkpointed(int source) {
    return checkpointed.getOrDefault(source, Position.START);
  }

  /** The next fetch, if there is one. Throws if a fetcher has failed. */
  public synchronized @Nullable Fetch<T> take() throws IOException {
    if (failure != null) {
      throw new IOException("A source could not be read: " + failure.getMessage(), failure);
    }
    if (firstFetchesDue == 0 && !waiting.isEmpty()) {
      notifyAll();
      return waiting.remove(0);
    }
    if (available.isDone()) {
      available = new CompletableFuture<>();
    }
    return null;
  }

  public synchronized void setCheckpointed(Map<Integer, Position> positions) {
    checkpointed = positions;
    notifyAll();
  }

  synchronized CompletableFuture<Void> available() {
    return available;
  }

  synchronized void fail(Throwable cause) {
    failure = cause;
    available.complete(null);
  }

  synchronized void close() {
    isClosed = true;
    waiting.forEach(Fetch::discard);
    waiting.clear();
  }

  @SuppressWarnings("WaitNotInLoop") // The loop is the caller's, so that a heartbeat holds no lock.
  private synchronized boolean offer(Fetch<T> fetch) throws InterruptedException {
    if (waiting.size() == capacity) {
      wait(BETWEEN_HEARTBEATS.toMillis());
    }
    // A driver may have swallowed the interrupt.
    if (Thread.interrupted() || isClosed) {
      throw new InterruptedException();
    }
    if (waiting.size() == capacity) {
      return false;
    }
    waiting.add(fetch);
    if (firstFetchesDue > 0) {
      firstFetchesDue--;
      waiting.sort(Comparator.comparingInt(Fetch<T>::lastSource).reversed());
    }
    if (firstFetchesDue == 0) {
      available.complete(null);
    }
    return true;
  }
}
