package dev.composite.connectors.jdbc;

import dev.composite.spi.ConnectorException;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;

/** Ends a snapshot whose slot keeps too much log. Each thread that reads it runs this often. */
final class SlotWatch implements Runnable {
  private static final Duration BETWEEN_LOOKS = Duration.ofSeconds(2);

  private final ReplicationSlot slot;
  private final long maxRetainedBytes;
  private final Clock clock;
  private Instant nextLook = Instant.MIN;

  SlotWatch(ReplicationSlot slot, long maxRetainedBytes, Clock clock) {
    this.slot = slot;
    this.maxRetainedBytes = maxRetainedBytes;
    this.clock = clock;
  }

  @Override
  public synchronized void run() {
    if (clock.instant().isBefore(nextLook)) {
      return;
    }
    try {
      if (slot.status().retainedBytes() > maxRetainedBytes) {
        throw ConnectorException.unavailable(
            "The server wrote more log than the connection's `maxRetainedLog` while the snapshot"
                + " was being read, so the job gave up its slot. Raise `maxRetainedLog`.");
      }
    } catch (SQLException failure) {
      throw slot.failure("cannot look at its slot", failure);
    }
    nextLook = clock.instant().plus(BETWEEN_LOOKS);
  }
}
