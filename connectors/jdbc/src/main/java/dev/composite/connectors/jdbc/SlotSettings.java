package dev.composite.connectors.jdbc;

import java.sql.SQLException;
import java.util.List;

/**
 * What of a server's settings decides whether a slot and its reader could harm it.
 *
 * @param isBounded whether it gives up a slot that keeps too much log
 * @param wouldWaitForReader whether the app's commits would wait for a reader that says how far it
 *     has flushed, as they do for a synchronous standby
 * @param isAmazons whether it is RDS or Aurora, where nobody may run ALTER SYSTEM
 */
record SlotSettings(boolean isBounded, boolean wouldWaitForReader, boolean isAmazons) {
  private static final String SETTINGS =
      """
      SELECT current_setting('max_slot_wal_keep_size', TRUE) <> '-1',
        standbys <> '' AND (strpos(standbys, '*') > 0 OR strpos(standbys, lower(current_setting('application_name'))) > 0),
        EXISTS (SELECT FROM pg_roles WHERE rolname = 'rds_replication')
      FROM lower(current_setting('synchronous_standby_names')) AS standbys
      """;

  static SlotSettings of(Database database) throws SQLException {
    List<String> row = database.texts(SETTINGS).get(0);
    return new SlotSettings(
        TableFacts.isTrue(row.get(0)),
        TableFacts.isTrue(row.get(1)),
        TableFacts.isTrue(row.get(2)));
  }

  String howToBound() {
    return isAmazons
        ? "Set `max_slot_wal_keep_size` in its parameter group, such as to 10240 (MB)."
        : "Run `ALTER SYSTEM SET max_slot_wal_keep_size = '10GB';`, and then `SELECT"
            + " pg_reload_conf();`.";
  }

  String howToLogChanges() {
    return isAmazons
        ? "Set `rds.logical_replication` to 1 in its parameter group, and reboot the instance."
        : "Run `ALTER SYSTEM SET wal_level = logical;`, and restart the server.";
  }

  String howToLetReplicate(String user) {
    return isAmazons
        ? "Run `GRANT rds_replication TO " + user + ";`."
        : "Run `ALTER ROLE " + user + " REPLICATION;`.";
  }
}
