package dev.composite.job.log;

import dev.composite.job.fetch.Handover;
import dev.composite.operators.flow.Batch;
import dev.composite.spi.TransactionLog;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.LongConsumer;

/**
 * Hands over a tail's transactions, whole. It confirms only the position of a completed checkpoint,
 * so the server forgets no change that a failure could still lose.
 */
final class LogTailer {
  private static final Duration IDLE_PAUSE = Duration.ofMillis(25);
  private static final Duration BETWEEN_CONFIRMATIONS = Duration.ofMillis(500);
  private static final Duration BETWEEN_INSPECTIONS = Duration.ofSeconds(2);

  private final TransactionLog.Tail tail;
  private final LogFetches fetches;
  private final Handover<Batch> handover;
  private final LongConsumer retainedBytes;
  private final Clock clock;
  private SpooledLogEvents events;
  private Instant nextConfirmation = Instant.MIN;
  private Instant nextInspection = Instant.MIN;

  LogTailer(
      TransactionLog.Tail tail,
      LogFetches fetches,
      Handover<Batch> handover,
      LongConsumer retainedBytes,
      Clock clock) {
    this.tail = tail;
    this.fetches = fetches;
    this.handover = handover;
    this.retainedBytes = retainedBytes;
    this.clock = clock;
    events = fetches.newSpool();
  }

  /** While the job is behind, it goes on watching how much log the server keeps. */
  void handOver(SpooledLogEvents changes, String position) throws InterruptedException {
    handover.put(fetches.transactions(changes, position), this::heartbeat);
  }

  /** It ends only by throwing, and tells of each position that it has handed over. */
  void run(Consumer<String> reached) throws InterruptedException {
    try {
      while (!Thread.interrupted()) {
        if (!readOne(reached)) {
          Thread.sleep(IDLE_PAUSE.toMillis());
        }
      }
      throw new InterruptedException();
    } finally {
      events.close();
    }
  }

  /**
   * Returns whether a message was waiting. A position moves on with other tables' changes too, so
   * that their log is not kept.
   */
  boolean readOne(Consumer<String> reached) throws InterruptedException {
    boolean hasRead = tail.read(events);
    boolean isDue = heartbeat();
    if (isDue || (!events.isEmpty() && (!hasRead || events.isNearlyFull()))) {
      Optional<String> position = tail.position();
      if (position.isPresent()) {
        handOver(events, position.get());
        events = fetches.newSpool();
        reached.accept(position.get());
      }
    }
    return hasRead;
  }

  /**
   * Returns whether it was time for one. The server cuts off a reader that is silent, also one that
   * is only held back.
   */
  private boolean heartbeat() {
    Instant now = clock.instant();
    if (now.isBefore(nextConfirmation)) {
      return false;
    }
    nextConfirmation = now.plus(BETWEEN_CONFIRMATIONS);
    tail.confirm(handover.checkpointed(events.source()).cursor());
    if (now.isAfter(nextInspection)) {
      retainedBytes.accept(tail.inspect());
      nextInspection = now.plus(BETWEEN_INSPECTIONS);
    }
    return true;
  }
}
