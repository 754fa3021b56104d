package dev.composite.connectors.jdbc;

import dev.composite.spi.Ancestry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;

/**
 * Asks each kind of database which one it is, in a way that needs no right and cannot fail a read.
 */
final class Ancestries {
  private static final String MAY_ASK_POSTGRES =
      "SELECT 1 FROM pg_proc WHERE proname = 'pg_control_system' AND has_function_privilege(oid,"
          + " 'EXECUTE')";

  /** A standby may lag behind another, so its progress says nothing. */
  private static final String OF_POSTGRES =
      """
      SELECT concat_ws('/', system_identifier, d.oid, t.relnamespace),
        CASE WHEN t.relkind IN ('r', 'p') THEN t.oid END,
        CASE WHEN pg_is_in_recovery() THEN 0 ELSE txid_snapshot_xmax(txid_current_snapshot()) END
      FROM pg_control_system() JOIN pg_database d ON datname = current_database()
        LEFT JOIN pg_class t ON t.oid = to_regclass(nullif(?, ''))
      """;

  private static final String OF_MARIA =
      """
      SELECT database(), max(create_time), 0 FROM information_schema.tables
      WHERE table_schema = database() AND table_name = ?
      """;

  private Ancestries() {}

  /** The table is nothing for a query. */
  static Ancestry of(Database database, String table) throws SQLException {
    if (database.dialect() instanceof SqliteDialect) {
      return database.ancestryOfItsFile();
    }
    if (database.dialect() instanceof MariaDialect) {
      return from(database.texts(OF_MARIA, table));
    }
    if (database.texts(MAY_ASK_POSTGRES).isEmpty()) {
      return Ancestry.UNKNOWN;
    }
    String quoted =
        table.isEmpty() ? "" : database.dialect().quoteTable(TableNames.resolve(table, database));
    return from(database.texts(OF_POSTGRES, quoted));
  }

  private static Ancestry from(List<List<String>> rows) {
    List<String> row = rows.get(0);
    return new Ancestry(row.get(0), row.get(1), Long.parseLong(row.get(2)));
  }

  /** The file is not opened, since closing it would end this process's locks on it. */
  static Ancestry ofFile(String sqliteUrl) {
    String path = sqliteUrl.replaceFirst("^jdbc:sqlite:(file:)?", "").replaceFirst("\\?.*", "");
    try {
      return new Ancestry(Files.getAttribute(Path.of(path), "unix:ino").toString(), "", 0);
    } catch (IOException | InvalidPathException | UnsupportedOperationException untold) {
      return Ancestry.UNKNOWN;
    }
  }
}
