package dev.composite.connectors.jdbc;

import dev.composite.connectors.jdbc.LogPosition.LastTransaction;
import dev.composite.connectors.jdbc.LogPosition.Timeline;
import dev.composite.spi.TransactionLog.SnapshotNeeded;
import org.jspecify.annotations.Nullable;
import org.postgresql.replication.LogSequenceNumber;

/**
 * Makes sure that a server's log is the one that led to a position.
 *
 * <p>A restored copy of a data directory has the same identity, timeline and slot, and its log soon
 * grows past the position. But its slot is as far back as the copy is, so the stream can start at
 * the last transaction that was applied. That one must come again, and no other before the
 * position.
 */
final class LogHistory {
  private final LogSequenceNumber known;
  private final LogSequenceNumber from;
  private final boolean isLearning;
  private LogPosition position;
  private @Nullable LastTransaction expected;
  private boolean isProven;

  /** Throws a {@link SnapshotNeeded} if the server, or its slot, already shows another history. */
  LogHistory(LogPosition saved, SlotSession.Server server, LogSequenceNumber confirmed) {
    known = saved.lsn();
    isLearning = saved.origin() == null;
    Timeline origin = saved.origin();
    if (origin == null) {
      origin = new Timeline(server.system(), server.timeline(), confirmed.asLong());
    }
    position = new LogPosition(known, saved.outline(), origin, saved.last());
    LastTransaction last = saved.last();
    if (server.end().compareTo(known) < 0 || (last == null && confirmed.asLong() < origin.lsn())) {
      throw restored();
    }
    expected = last != null && last.lsn() >= confirmed.asLong() ? last : null;
    from = expected == null ? confirmed : LogSequenceNumber.valueOf(expected.lsn());
  }

  /** Where the stream must start. */
  LogSequenceNumber from() {
    return from;
  }

  /** Until then, nothing may be confirmed, since that would move the slot of a copy as well. */
  boolean isProven() {
    return isProven;
  }

  LogPosition position() {
    return position;
  }

  /** Returns whether the transaction is new, and has not been applied before. */
  boolean begin(LastTransaction commit) {
    boolean isNew = commit.lsn() >= known.asLong();
    if (isNew) {
      prove();
    } else if (commit.equals(expected)) {
      expected = null;
    } else if (!isLearning) {
      throw restored();
    }
    position = position.after(commit);
    return isNew;
  }

  /** Between transactions: nothing before this is left to send. */
  void reach(LogSequenceNumber sent) {
    if (sent.compareTo(position.lsn()) >= 0) {
      prove();
      position = position.at(sent);
    }
  }

  private void prove() {
    if (expected != null) {
      throw restored();
    }
    isProven = true;
  }

  private static SnapshotNeeded restored() {
    return new SnapshotNeeded(
        "the server was restored, and its log is not the one that was followed");
  }
}
