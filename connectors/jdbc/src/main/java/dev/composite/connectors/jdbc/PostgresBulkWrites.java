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
import java.util.function.UnaryOperator;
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

  private static String copied(@Nullable Object cell) {
    return cell == null
        ? "\\N"
        : cell.toString()
            .replace("\\", "\\\\")
            .replace("\t", "\\t")
            .replace("\n", "\\n")
            .replace("\r", "\\r");
  }

  private static String[] texts(List<List<@Nullable Object>> rows, int column) {
    return rows.stream().map(row -> Objects.toString(row.get(column), null)).toArray(String[]::new);
  }

  /** The types are read for each page, since the app may widen a column at any time. */
  private Optional<String> statement() throws SQLException {
    Dialect dialect = database.dialect();
    TableShape shape = sql.shape();
    String table = dialect.quoteTable(sql.target().name());
    Map<String, String> casts = new HashMap<>();
    database.texts(CASTS, table).forEach(cast -> casts.put(cast.get(0), cast.get(1)));
    List<String> columns = shape.columnsOfARow();
    if (!casts.keySet().containsAll(columns)) {
      return Optional.empty();
    }
    UnaryOperator<String> sent =
        name -> "CAST(sent.%s AS %s)".formatted(dialect.quote(name), casts.get(name));
    String key = shape.table().get(Bookkeeping.KEY).name();
    String version = shape.table().get(Bookkeeping.VERSION).name();
    String update =
        """
        UPDATE %s AS held SET %s, %s = NULL
        FROM ROWS FROM (%s) AS sent (%s)
        WHERE held.%s = %s AND held.%s <= %s
        RETURNING sent.%6$s
        """
            .formatted(
                table,
                columns.stream()
                    .map(name -> dialect.quote(name) + " = " + sent.apply(name))
                    .collect(joining(", ")),
                dialect.quote(shape.table().get(Bookkeeping.REMOVED_AT).name()),
                String.join(", ", Collections.nCopies(columns.size(), "unnest(CAST(? AS text[]))")),
                columns.stream().map(dialect::quote).collect(joining(", ")),
                dialect.quote(key),
                sent.apply(key),
                dialect.quote(version),
                sent.apply(version));
    return Optional.of(update);
  }
}
