package dev.composite.connectors.jdbc;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.composite.config.connection.ResolvedConnection;
import dev.composite.config.value.FieldType;
import dev.composite.config.value.Times;
import dev.composite.config.value.Value;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Driver;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.sqlite.SQLiteErrorCode;
import org.sqlite.SQLiteOpenMode;

final class SqliteDialect implements Dialect {
  static final String PREFIX = "jdbc:sqlite:";
  private static final int WAIT_FOR_THE_FILE_MILLISECONDS = 15_000;
  private static final Set<Integer> ROW_ERRORS =
      Set.of(
          SQLiteErrorCode.SQLITE_TOOBIG.code,
          SQLiteErrorCode.SQLITE_CONSTRAINT.code,
          SQLiteErrorCode.SQLITE_MISMATCH.code);

  /** Whether it names a file that a writer would create, in a folder that is there. */
  static boolean isMissingFile(ResolvedConnection connection) {
    if (!connection.address().matches("(?s)" + PREFIX + "(?!file:|:).+")) {
      return false;
    }
    Path file =
        connection
            .workspace()
            .resolve(connection.address().substring(PREFIX.length()).split("\\?", 2)[0]);
    return Files.notExists(file)
        && Files.isDirectory(requireNonNull(file.toAbsolutePath().getParent()));
  }

  @Override
  public TableDialect tables(Database database) {
    return new SqliteTables(database);
  }

  @Override
  public Driver driver() {
    return new org.sqlite.JDBC();
  }

  /** Like any other path, that of the file starts from the workspace. */
  @Override
  public String url(ResolvedConnection connection) {
    String location = connection.address().substring(PREFIX.length());
    return location.startsWith("file:") || location.startsWith(":")
        ? connection.address()
        : PREFIX + connection.workspace().resolve(location);
  }

  @Override
  public Map<String, String> properties(boolean readOnly, Duration timeout) {
    String wait = String.valueOf(WAIT_FOR_THE_FILE_MILLISECONDS);
    return readOnly
        ? Map.of("busy_timeout", wait, "open_mode", String.valueOf(SQLiteOpenMode.READONLY.flag))
        : Map.of("busy_timeout", wait, "foreign_keys", "true", "jdbc.get_generated_keys", "false");
  }

  @Override
  public void prepare(Database database, boolean readOnly) throws SQLException {
    if (readOnly) {
      database.execute("PRAGMA query_only = ON");
    }
  }

  /** SQLite's own clock is always in UTC. */
  @Override
  public List<String> beginRead(ZoneId sessionZone) {
    return List.of();
  }

  /** Every transaction does. */
  @Override
  public List<String> repeatableRead() {
    return List.of();
  }

  @Override
  public List<String> nameParts(String table) {
    return List.of(table);
  }

  @Override
  public boolean keepsTimesAsText() {
    return true;
  }

  @Override
  public String beginWrite() {
    return "BEGIN IMMEDIATE";
  }

  @Override
  public Fault faultOf(SQLException failure) {
    return ROW_ERRORS.contains(failure.getErrorCode()) ? Fault.ROW : Fault.TARGET;
  }

  /**
   * A value has a type of its own here. The column's says only what a number or a text stands for.
   */
  @Override
  public Value read(ResultSet row, int position, String typeName, FieldType type, ZoneId zone)
      throws SQLException {
    Object cell = row.getObject(position);
    if (cell == null || cell instanceof byte[]) {
      return SqlTypes.ofBytes((byte[]) cell);
    }
    Value text = Value.of(row.getString(position));
    Value own = cell instanceof Number ? SqlTypes.typed(text, FieldType.NUMBER, zone) : text;
    if (type.isTime()) {
      return requireNonNullElse(Times.read(own, zone), own);
    }
    return type == FieldType.BOOLEAN ? SqlTypes.typed(own, type, zone) : own;
  }
}
