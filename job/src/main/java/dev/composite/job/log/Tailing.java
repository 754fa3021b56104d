package dev.composite.job.log;

import dev.composite.spi.TransactionLog;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Ships a tail's transactions, whole, and confirms what checkpoints hold. */
final class Tailing {
  private static final Duration IDLE_PAUSE = Duration.ofMillis(25);
  private static final Duration BETWEEN_CONFIRMATIONS = Duration.ofMillis(500);
  private static final Duration BETWEEN_INSPECTIONS = Duration.ofSeconds(2);

  private final TransactionLog.Tail tail;
  private final Supplier<EventSpool> spools;
  private final Handover handover;
  private EventSpool events;
  private Instant nextConfirmation = Instant.MIN;
  private Instant nextInspection = Instant.MIN;

  Tailing(TransactionLog.Tail tail, Supplier<EventSpool> spools, Handover handover) {
    this.tail = tail;
    this.spools = spools;
    this.handover = handover;
    events = spools.get();
  }

  /** Ships something else, and meanwhile goes on watching how much log the server keeps. */
  void ship(Shipment shipment) throws InterruptedException {
    handover.ship(shipment, this::keepInTouch);
  }

  /**
   * It ends only by throwing. A position moves on with other tables' changes too, so that their log
   * is not kept.
   */
  void run(Consumer<String> shipped) throws InterruptedException {
    try {
      while (!Thread.interrupted()) {
        boolean hasRead = tail.read(events);
        boolean isDue = keepInTouch();
        if (isDue || (!events.isEmpty() && (!hasRead || events.isNearlyFull()))) {
          Optional<String> position = tail.position();
          if (position.isPresent()) {
            ship(new Shipment.Transactions(events, position.get()));
            events = spools.get();
            shipped.accept(position.get());
          }
        }
        if (!hasRead) {
          Thread.sleep(IDLE_PAUSE.toMillis());
        }
      }
      throw new InterruptedException();
    } finally {
      events.close();
    }
  }

  /**
   * Returns whether it was time to. The server cuts off a reader that is silent, also one that is
   * only held back.
   */
  private boolean keepInTouch() {
    Instant now = Instant.now();
    if (now.isBefore(nextConfirmation)) {
      return false;
    }
    nextConfirmation = now.plus(BETWEEN_CONFIRMATIONS);
    tail.confirm(handover.checkpointed());
    if (now.isAfter(nextInspection)) {
      handover.setRetainedBytes(tail.inspect());
      nextInspection = now.plus(BETWEEN_INSPECTIONS);
    }
    return true;
  }
}
