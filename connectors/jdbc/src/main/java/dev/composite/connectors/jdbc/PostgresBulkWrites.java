package dev.composite.connectors.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyIn;

/** Inserts by COPY, in its text format, and updates by a join to an array of each column. */
record PostgresBulkWrites(Database database, TableStatements sql)
    implements TableDialect.BulkWrites {
  /**
   * A cast to a type with a length would cut a value short, where an assignment refuses it. So each
   * type is taken without its length, which a domain over a domain would hide.
   */
  private static final String CASTS =
      """
      SELECT attname, format_type(base.oid, -1)
      FROM pg_attribute
      JOIN pg_type AS own ON own.oid = atttypid
      JOIN pg_type AS base ON base.oid = coalesce(nullif(own.typbasetype, 0), own.oid)
      WHERE attrelid = to_regclass(?) AND attnum > 0 AND base.typtype <> 'd'
      """;

  /** The type of each of the table's columns, by its name. */
  record Casts(Dialect dialect, Map<String, String> types) {
    String ofSent(String column) {
      return "CAST(sent.%s AS %s)".formatted(dialect.quote(column), types.get(column));
    }
  }

  @Override
  public void insert(List<List<@Nullable Object>> rows) throws SQLException {
    CopyIn copy =
        database
            .connection()
            .unwrap(PGConnection.class)
            .getCopyAPI()
            .copyIn("COPY " + sql.tableAndColumns() + " FROM STDIN");
    for (List<@Nullable Object> row : rows) {
      byte[] line =
          row.stream()
              .map(PostgresBulkWrites::copied)
              .collect(joining("\t", "", "\n"))
              .getBytes(UTF_8);
      copy.writeToCopy(line, 0, line.length);
    }
    if (copy.endCopy() != rows.size()) {
      throw new SkippedWriteException();
    }
  }

  @Override
  public Set<String> update(List<List<@Nullable Object>> rows) throws SQLException {
    Set<String> updated = new HashSet<>();
    Optional<String> statement = rows.isEmpty() ? Optional.empty() : statement();
    if (statement.isEmpty()) {
      return updated;
    }
    try (PreparedStatement update = database.connection().prepareStatement(statement.get())) {
      for (int column = 0; column < rows.get(0).size(); column++) {
        update.setArray(
            column + 1, database.connection().createArrayOf("text", texts(rows, column)));
      }
      try (ResultSet keys = update.executeQuery()) {
        while (keys.next()) {
          updated.add(keys.getString(1));
        }
      }
    }
    return updated;
  }

  @Override
  public TableDialect.Staging staging() {
    return new PostgresStaging(this);
  }

  private static String copied(@Nullable Object cell) {
    return cell == null
        ? "\\N"
        : cell.toString()
            .replace("\\", "\\\\")
            .replace("\t", "\\t")
            .replace("\n", "\\n")
            .replace("\r", "\\r");
  }

  static String[] texts(List<List<@Nullable Object>> rows, int column) {
    return rows.stream().map(row -> Objects.toString(row.get(column), null)).toArray(String[]::new);
  }

  /** Empty if the table has lost a column. The app may widen one at any time, so it is not kept. */
  Optional<Casts> casts(List<String> columns) throws SQLException {
    Map<String, String> types = new HashMap<>();
    database.texts(CASTS, table()).forEach(cast -> types.put(cast.get(0), cast.get(1)));
    return Optional.of(new Casts(database.dialect(), types))
        .filter(all -> types.keySet().containsAll(columns));
  }

  String table() {
    return database.dialect().quoteTable(sql.target().name());
  }

  /** Updates the rows that the table has at no later version, from a relation called sent. */
  String updateFrom(String sent, Casts casts) {
    Dialect dialect = database.dialect();
    TableShape shape = sql.shape();
    String version = shape.table().get(Bookkeeping.VERSION).name();
    return "UPDATE %s AS held SET %s, %s = NULL FROM %s WHERE %s AND held.%s <= %s"
        .formatted(
            table(),
            shape.columnsOfARow().stream()
                .map(name -> dialect.quote(name) + " = " + casts.ofSent(name))
                .collect(joining(", ")),
            dialect.quote(shape.table().get(Bookkeeping.REMOVED_AT).name()),
            sent,
            hasTheSentKey(casts),
            dialect.quote(version),
            casts.ofSent(version));
  }

  /** A condition on a row of the table that is called held. */
  String hasTheSentKey(Casts casts) {
    return "held.%s = %s"
        .formatted(database.dialect().quote(keyColumn()), casts.ofSent(keyColumn()));
  }

  /** The relation called sent, with a column for each of some arrays of text. */
  String sentFrom(List<String> arrays, List<String> columns) {
    return "ROWS FROM (%s) AS sent (%s)"
        .formatted(
            arrays.stream().map("unnest(%s)"::formatted).collect(joining(", ")),
            columns.stream().map(database.dialect()::quote).collect(joining(", ")));
  }

  private String keyColumn() {
    return sql.shape().table().get(Bookkeeping.KEY).name();
  }

  private Optional<String> statement() throws SQLException {
    List<String> columns = sql.shape().columnsOfARow();
    String sent = sentFrom(Collections.nCopies(columns.size(), "CAST(? AS text[])"), columns);
    return casts(columns)
        .map(
            casts ->
                updateFrom(sent, casts)
                    + " RETURNING sent."
                    + database.dialect().quote(keyColumn()));
  }
}
