package dev.composite.connectors.jdbc;

import dev.composite.spi.ConnectorException;
import dev.composite.spi.TransactionLog.SnapshotNeeded;
import dev.composite.spi.TransactionLogConnector.SlotUsage;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.postgresql.replication.LogSequenceNumber;

/** A slot, as one connection sees it. The name needs no quotes. */
record ReplicationSlot(Database database, String name) {
  private static final String IN_USE = "55006";
  private static final String WAITED_IN_VAIN = "55P03";

  /** The server takes a moment to notice that a reader has gone. */
  private static final Duration RELEASED_WITHIN = Duration.ofSeconds(1);

  private static final String STATUS =
      """
      SELECT confirmed_flush_lsn, active, coalesce(pg_wal_lsn_diff(pg_current_wal_lsn(), restart_lsn), 0)
      FROM pg_replication_slots WHERE slot_name = ? AND database = current_database() AND wal_status <> 'lost'
      """;

  /** A temporary slot, and a second publication, have a further ending. */
  private static final String OF_JOBS =
      """
      SELECT name, bool_or(active), max(retained) FROM (
          SELECT slot_name, active, coalesce(pg_wal_lsn_diff(
              CASE WHEN pg_is_in_recovery() THEN pg_last_wal_replay_lsn() ELSE pg_current_wal_lsn() END, restart_lsn), 0)
            FROM pg_replication_slots WHERE database = current_database()
          UNION ALL SELECT pubname, FALSE, 0 FROM pg_publication
        ) AS made(whole, active, retained),
        substring(whole FROM '^(composite_[a-z0-9_]+_[0-9a-f]{8})(?:_parts|_[0-9]{1,7}){0,1}$') AS name
      WHERE name IS NOT NULL GROUP BY name ORDER BY name
      """;

  record SlotStatus(LogSequenceNumber confirmed, boolean isActive, long retainedBytes) {}

  static List<SlotUsage> allOfJobs(Database database) {
    try {
      return database.texts(OF_JOBS).stream()
          .map(
              row ->
                  new SlotUsage(
                      row.get(0), TableFacts.isTrue(row.get(1)), Long.parseLong(row.get(2))))
          .toList();
    } catch (SQLException refused) {
      throw database.failure("cannot list its slots", refused, "Check the user's rights.");
    }
  }

  /** Empty if the slot is gone, or the server has given up its log. */
  Optional<SlotStatus> find() throws SQLException {
    return database.texts(STATUS, name).stream()
        .map(
            row ->
                new SlotStatus(
                    LogSequenceNumber.valueOf(row.get(0)),
                    TableFacts.isTrue(row.get(1)),
                    Long.parseLong(row.get(2))))
        .findFirst();
  }

  /** Throws a {@link SnapshotNeeded} if it cannot be found. */
  SlotStatus status() throws SQLException {
    return find().orElseThrow(() -> new SnapshotNeeded("the slot " + name + " is lost"));
  }

  /** Makes the slot as a copy of another. A temporary one ends with this connection. */
  void copyFrom(String other, boolean isTemporary) throws SQLException {
    database.texts(
        "SELECT pg_copy_logical_replication_slot(?, ?, " + isTemporary + ")", other, name);
  }

  /** Waits for the server to notice that the last reader has gone, for two seconds at most. */
  void awaitRelease() throws SQLException {
    String pauseIfActive =
        "SELECT pg_sleep(0.05) FROM pg_replication_slots WHERE slot_name = ? AND active";
    for (int look = 0; look < 40; look++) {
      if (database.texts(pauseIfActive, name).isEmpty()) {
        return;
      }
    }
  }

  /** No other connection may be using it. */
  void advanceTo(LogSequenceNumber position) {
    try {
      database.texts(
          "SELECT pg_replication_slot_advance(?, CAST(? AS pg_lsn))", name, position.asString());
    } catch (SQLException refused) {
      throw failure("cannot advance the slot " + name, refused);
    }
  }

  /** With the publications of its name. A standby has those of its primary, which stay. */
  void drop() {
    try {
      database.texts(
          "SELECT pg_drop_replication_slot(slot_name) FROM pg_replication_slots WHERE slot_name ="
              + " ?",
          name);
      if (database.texts("SELECT WHERE pg_is_in_recovery()").isEmpty()) {
        new Publication(database, name).drop();
      }
    } catch (SQLException refused) {
      throw failure("cannot drop the slot " + name, refused);
    }
  }

  ConnectorException failure(String what, SQLException cause) {
    if (WAITED_IN_VAIN.equals(cause.getSQLState())) {
      return database.failure(
          what,
          cause,
          "A transaction stays open. Find it in pg_stat_activity, or wait for its end.");
    }
    return IN_USE.equals(cause.getSQLState())
        ? database
            .failure(what, cause, "Stop the other job that reads it.")
            .retryIn(RELEASED_WITHIN)
        : database.failure(
            what,
            cause,
            "Check that the server has a free slot and WAL sender, and lets this user replicate.");
  }
}
