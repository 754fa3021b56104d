package dev.composite.job.log;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Where a log's thread and its task meet. Shipments go one way, and checkpointed positions the
 * other.
 */
final class Handover {
  private static final int WAITING = 4;
  private static final Duration BETWEEN_SIGNS_OF_LIFE = Duration.ofMillis(250);

  private final BlockingQueue<Shipment> shipments = new ArrayBlockingQueue<>(WAITING);
  private CompletableFuture<Void> available = new CompletableFuture<>();
  private volatile @Nullable Throwable failure;
  private volatile String checkpointed = "";
  private volatile long retainedBytes;

  /** Waits while the job is behind, and meanwhile keeps calling back. */
  void ship(Shipment shipment, Runnable whileWaiting) throws InterruptedException {
    while (!shipments.offer(shipment, BETWEEN_SIGNS_OF_LIFE.toMillis(), TimeUnit.MILLISECONDS)) {
      whileWaiting.run();
    }
    wake();
  }

  /** Waits until the job has taken all that was shipped. */
  void awaitTaken() throws InterruptedException {
    while (!shipments.isEmpty()) {
      Thread.sleep(BETWEEN_SIGNS_OF_LIFE.toMillis());
    }
  }

  void fail(Throwable cause) {
    failure = cause;
    wake();
  }

  /** Throws if the thread has failed. */
  @Nullable Shipment take() throws IOException {
    Throwable cause = failure;
    if (cause != null) {
      throw new IOException("A log could not be followed: " + cause.getMessage(), cause);
    }
    return shipments.poll();
  }

  synchronized CompletableFuture<Void> available() {
    if (available.isDone() && shipments.isEmpty() && failure == null) {
      available = new CompletableFuture<>();
    }
    return available;
  }

  void discardAll() {
    for (Shipment left = shipments.poll(); left != null; left = shipments.poll()) {
      left.discard();
    }
  }

  /**
   * The position of the last completed checkpoint; nothing before the first, and during a snapshot.
   */
  String checkpointed() {
    return checkpointed;
  }

  void setCheckpointed(String position) {
    checkpointed = position;
  }

  long retainedBytes() {
    return retainedBytes;
  }

  void setRetainedBytes(long bytes) {
    retainedBytes = bytes;
  }

  private synchronized void wake() {
    available.complete(null);
  }
}
