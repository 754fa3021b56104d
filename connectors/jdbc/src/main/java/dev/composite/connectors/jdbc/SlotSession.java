package dev.composite.connectors.jdbc;

import dev.composite.config.connection.NamedConnection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import org.postgresql.PGConnection;
import org.postgresql.replication.LogSequenceNumber;
import org.postgresql.replication.PGReplicationStream;
import org.postgresql.replication.ReplicationSlotInfo;

/**
 * A replication connection, and the slot that it reads: a lasting one, or one that ends with it.
 */
final class SlotSession implements AutoCloseable {
  private static final Map<String, String> REPLICATION =
      Map.of(
          "replication", "database", "assumeMinServerVersion", "9.4", "preferQueryMode", "simple");

  /**
   * Who answers.
   *
   * @param system the number that a data directory gets when it is made, and that its copies keep
   * @param timeline it changes when a standby is promoted, or a backup is recovered
   * @param end of its log
   */
  record Server(String system, String timeline, LogSequenceNumber end) {}

  private final NamedConnection connection;
  private final String lastingName;
  private Database replication;
  private boolean isTemporary;

  SlotSession(NamedConnection connection, String lastingName) throws SQLException {
    this.connection = connection;
    this.lastingName = lastingName;
    replication = connect();
  }

  /** A temporary slot has its connection's process in its name, so it never meets another. */
  String slotName() throws SQLException {
    return isTemporary ? lastingName + "_" + driver().getBackendPID() : lastingName;
  }

  boolean isTemporary() {
    return isTemporary;
  }

  Server identify() throws SQLException {
    try (Statement statement = replication.connection().createStatement();
        ResultSet row = statement.executeQuery("IDENTIFY_SYSTEM")) {
      row.next();
      return new Server(
          row.getString(1), row.getString(2), LogSequenceNumber.valueOf(row.getString(3)));
    }
  }

  /**
   * Its exported snapshot lasts until the session's next command. It waits for the transactions
   * that are writing, and already keeps the log meanwhile, also for a client that has left. So one
   * that stays open is not waited for without end.
   */
  ReplicationSlotInfo createTemporarySlot() throws SQLException {
    isTemporary = true;
    replication.execute("SET SESSION lock_timeout = '10min'");
    return driver()
        .getReplicationAPI()
        .createReplicationSlot()
        .logical()
        .withSlotName(slotName())
        .withOutputPlugin("pgoutput")
        .withTemporaryOption()
        .make();
  }

  /**
   * It has the transactions whose commit begins at the position, or after it. Once a connection.
   */
  PGReplicationStream stream(List<String> publications, LogSequenceNumber from)
      throws SQLException {
    List<String> quoted = publications.stream().map(replication.dialect()::quote).toList();
    return driver()
        .getReplicationAPI()
        .replicationStream()
        .logical()
        .withSlotName(slotName())
        .withStartPosition(from)
        .withSlotOption("proto_version", 1)
        .withSlotOption("publication_names", String.join(",", quoted).replace("'", "''"))
        .withAutomaticFlush(false)
        .start();
  }

  /**
   * Confirms a position without a word on the stream, which ends. A slot can be advanced only while
   * nobody reads it, so a new connection takes over, with a copy of the slot if that is temporary.
   */
  void reconnectAdvancedTo(LogSequenceNumber position) throws SQLException {
    String former = slotName();
    if (isTemporary) {
      try (Database holder = replication) {
        replication = connect();
        new ReplicationSlot(replication, slotName()).copyFrom(former, true);
      }
    } else {
      replication.close();
      replication = connect();
      new ReplicationSlot(replication, former).awaitRelease();
    }
    new ReplicationSlot(replication, slotName()).advanceTo(position);
  }

  /** A stream's own close would first read to the end of a transaction. */
  @Override
  public void close() {
    replication.close();
  }

  private PGConnection driver() throws SQLException {
    return replication.connection().unwrap(PGConnection.class);
  }

  private Database connect() throws SQLException {
    Database opened = new Database(connection, true, REPLICATION);
    try {
      opened.execute(PostgresLog.TEXT_FORMS.formatted("SESSION"));
      return opened;
    } catch (SQLException failure) {
      opened.close();
      throw failure;
    }
  }
}
