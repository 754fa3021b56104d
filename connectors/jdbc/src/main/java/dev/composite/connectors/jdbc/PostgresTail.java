package dev.composite.connectors.jdbc;

import dev.composite.spi.ConnectorException;
import dev.composite.spi.TransactionLog;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.postgresql.replication.LogSequenceNumber;
import org.postgresql.replication.PGReplicationStream;

/**
 * A slot's stream. Past the connection's {@code maxRetainedLog} it gives the slot up, so that a job
 * which is stuck does not fill the server's disk.
 */
final class PostgresTail implements TransactionLog.Tail {
  private static final Duration BETWEEN_RECONNECTIONS = Duration.ofSeconds(30);

  /**
   * What is followed.
   *
   * @param slot the lasting one, whether or not it exists, on a connection that asks the catalog
   * @param outline gives the tables' outline as it is now
   */
  record Subject(
      ReplicationSlot slot,
      List<String> publications,
      List<FollowedTable> tables,
      Database.Query<String> outline,
      long maxRetainedBytes) {}

  private final Subject subject;
  private final Database catalog;
  private final SlotSession session;
  private final LogHistory history;
  private final PgOutput messages;
  private final Clock clock;
  private SlotSettings settings;
  private PGReplicationStream stream;

  /** Only a later position is confirmed, so each stream gets further than the one before it. */
  private LogSequenceNumber streamStart;

  private Instant nextReconnection = Instant.MIN;

  /** It closes the session. */
  PostgresTail(
      Subject subject, SlotSession session, LogHistory history, SlotSettings settings, Clock clock)
      throws SQLException {
    this.clock = clock;
    this.subject = subject;
    catalog = subject.slot().database();
    this.session = session;
    this.history = history;
    this.settings = settings;
    messages = new PgOutput(subject.tables(), history::begin, this::checkOutline);
    streamStart = history.position().lsn();
    stream = session.stream(subject.publications(), history.from());
  }

  @Override
  public boolean read(TransactionLog.ChangeListener changes) {
    try {
      ByteBuffer message = stream.readPending();
      if (message != null) {
        messages.decode(message, changes);
      } else if (stream.isClosed()) {
        throw new SQLException("the server has ended the stream");
      }
      // Between transactions this is a commit's end, or a keepalive's word that nothing before it
      // is left to send.
      if (!messages.isInTransaction()) {
        history.reach(stream.getLastReceiveLSN());
      }
      return message != null;
    } catch (SQLException failure) {
      throw lost(failure);
    }
  }

  @Override
  public Optional<String> position() {
    return messages.isInTransaction() || !history.isProven()
        ? Optional.empty()
        : Optional.of(history.position().toString());
  }

  /** A position that follows an earlier snapshot says nothing about this slot, or this log. */
  @Override
  public void confirm(String position) {
    try {
      if (!position.isEmpty() && history.isProven()) {
        LogPosition durable = LogPosition.parse(position);
        if (Objects.equals(durable.origin(), history.position().origin())) {
          confirm(durable.lsn());
        }
      }
      stream.forceUpdateStatus();
    } catch (SQLException failure) {
      throw lost(failure);
    }
  }

  /**
   * A server that is shutting down waits for its readers, and this is how the reader learns to
   * leave.
   */
  @Override
  public long inspect() {
    try {
      checkOutline();
      ReplicationSlot.SlotStatus status = new ReplicationSlot(catalog, session.slotName()).status();
      if (!status.isActive()) {
        throw new SQLException("the server has dropped this reader");
      }
      if (status.retainedBytes() > subject.maxRetainedBytes()) {
        throw new TransactionLog.SnapshotNeeded(
            "the job fell more than the connection's `maxRetainedLog` behind, and gave up its"
                + " slot");
      }
      adaptTo(SlotSettings.of(catalog));
      return status.retainedBytes();
    } catch (SQLException failure) {
      throw lost(failure);
    }
  }

  @Override
  public void close() {
    session.close();
  }

  /** A server never counts a reader as a standby that has not said how far it has flushed. */
  private void confirm(LogSequenceNumber durable) throws SQLException {
    if (!settings.wouldWaitForReader()) {
      if (durable.compareTo(streamStart) >= 0) {
        sayFlushed(durable);
      }
    } else if (durable.compareTo(streamStart) > 0
        && !messages.isInTransaction()
        && clock.instant().isAfter(nextReconnection)) {
      session.reconnectAdvancedTo(durable);
      streamStart = history.position().lsn();
      stream = session.stream(subject.publications(), streamStart);
      nextReconnection = clock.instant().plus(BETWEEN_RECONNECTIONS);
    }
  }

  private void adaptTo(SlotSettings now) throws SQLException {
    if (now.wouldWaitForReader() && !settings.wouldWaitForReader()) {
      sayFlushed(LogSequenceNumber.INVALID_LSN);
      stream.forceUpdateStatus();
    }
    if (now.isBounded() != settings.isBounded()) {
      if (session.isTemporary()) {
        subject.slot().copyFrom(session.slotName(), false);
      }
      throw new SQLException("`max_slot_wal_keep_size` has changed");
    }
    settings = now;
  }

  private void sayFlushed(LogSequenceNumber position) {
    stream.setFlushedLSN(position);
    stream.setAppliedLSN(position);
  }

  private void checkOutline() throws SQLException {
    history.position().checkOutline(subject.outline().run());
  }

  private ConnectorException lost(SQLException failure) {
    return catalog
        .failure("has lost its log's stream", failure, "It connects again.")
        .retryIn(Duration.ofSeconds(1));
  }
}
