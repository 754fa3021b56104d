package dev.composite.connectors.jdbc;

import dev.composite.spi.ConnectorException;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import org.apache.flink.configuration.MemorySize;

/** Ends a snapshot whose slot keeps too much log. Each thread that reads it runs this often. */
final class SlotWatch implements Runnable {
  private static final Duration BETWEEN_LOOKS = Duration.ofSeconds(2);

  private final ReplicationSlot slot;
  private final MemorySize maxRetainedLog;
  private Instant nextLook = Instant.MIN;

  SlotWatch(ReplicationSlot slot, MemorySize maxRetainedLog) {
    this.slot = slot;
    this.maxRetainedLog = maxRetainedLog;
  }

  @Override
  public synchronized void run() {
    if (Instant.now().isBefore(nextLook)) {
      return;
    }
    try {
      if (slot.standing().retainedBytes() > maxRetainedLog.getBytes()) {
        throw ConnectorException.unavailable(
            "The server wrote more log than the connection's `maxRetainedLog` while the snapshot"
                + " was being read, so the job gave up its slot. Raise `maxRetainedLog`.");
      }
    } catch (SQLException failure) {
      throw slot.failure("cannot look at its slot", failure);
    }
    nextLook = Instant.now().plus(BETWEEN_LOOKS);
  }
}
