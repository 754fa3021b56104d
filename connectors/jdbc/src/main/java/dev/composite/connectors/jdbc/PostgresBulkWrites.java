package dev.composite.connectors.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyIn;

/** Loads by COPY, in its text format, and otherwise joins the table to an array of each column. */
record PostgresBulkWrites(Database database, TableStatements sql)
    implements TableDialect.BulkWrites {
  private static final String HAS_ROW_SECURITY =
      "SELECT 1 WHERE row_security_active(to_regclass(?))";

  /** Its own names must hide none of the app's tables. */
  private static final String REMOVE =
      "WITH _removed AS (%s RETURNING sent.*), _recorded AS (%s) SELECT %s FROM _removed";

  @Override
  public void insert(List<List<@Nullable Object>> rows) throws SQLException {
    CopyIn copy =
        database
            .connection()
            .unwrap(PGConnection.class)
            .getCopyAPI()
            .copyIn("COPY " + sql.tableAndColumns() + " FROM STDIN");
    for (List<@Nullable Object> row : rows) {
      StringBuilder line = new StringBuilder();
      row.forEach(cell -> line.append(copied(cell)).append('\t'));
      line.setCharAt(line.length() - 1, '\n');
      byte[] bytes = line.toString().getBytes(UTF_8);
      copy.writeToCopy(bytes, 0, bytes.length);
    }
    if (copy.endCopy() != rows.size()) {
      throw new SkippedWriteException();
    }
  }

  @Override
  public Set<String> update(List<List<@Nullable Object>> rows) throws SQLException {
    SentColumns sent = rows.isEmpty() ? null : sent(sql.shape().columnsOfARow()).orElse(null);
    if (sent == null) {
      return Set.of();
    }
    ColumnArrays arrays = new ColumnArrays(rows);
    String update = updateFrom("(SELECT " + sent.unnesting(arrays.expressions()) + ")", sent);
    return keysOf(update + " RETURNING sent." + quoted(Bookkeeping.KEY), arrays);
  }

  @Override
  public int insertMissing(List<List<@Nullable Object>> rows) throws SQLException {
    SentColumns sent = rows.isEmpty() ? null : inserted().orElse(null);
    if (sent == null) {
      return 0;
    }
    ColumnArrays arrays = new ColumnArrays(rows);
    String insert = insertFrom("(SELECT " + sent.unnesting(arrays.expressions()) + ")", sent);
    try (PreparedStatement statement =
        arrays.prepare(database.connection(), insert + " WHERE " + lacksTheKey(sent))) {
      return statement.executeUpdate();
    }
  }

  @Override
  public Set<String> remove(List<List<@Nullable Object>> rows) throws SQLException {
    if (rows.isEmpty()) {
      return Set.of();
    }
    List<String> marked =
        Stream.of(Bookkeeping.REMOVED_AT, Bookkeeping.VERSION, Bookkeeping.SOURCES, Bookkeeping.KEY)
            .map(this::name)
            .toList();
    SentColumns mark = sent(marked).orElse(null);
    SentColumns event =
        SentColumns.of(database, sql.target().events(), sql.eventColumns()).orElse(null);
    if (mark == null || event == null) {
      return Set.of();
    }
    ColumnArrays arrays = new ColumnArrays(rows);
    List<String> expressions = arrays.expressions();
    String sent =
        "(SELECT %s, %s) AS sent"
            .formatted(
                event.unnesting(expressions),
                mark.unnesting(expressions.subList(event.names().size(), expressions.size())));
    String record =
        "INSERT INTO %s SELECT %s FROM _removed AS sent ON CONFLICT DO NOTHING"
            .formatted(sql.eventsAndColumns(), event.casts());
    return keysOf(
        REMOVE.formatted(removeFrom(sent, mark), record, quoted(Bookkeeping.KEY)), arrays);
  }

  @Override
  public TableDialect.Staging staging() {
    return new PostgresStaging(this);
  }

  /** Empty under row security, which may take a row and then hide it. */
  Optional<SentColumns> inserted() throws SQLException {
    boolean hidesRows = !database.texts(HAS_ROW_SECURITY, table()).isEmpty();
    return hidesRows ? Optional.empty() : sent(sql.insertedColumns());
  }

  private Optional<SentColumns> sent(List<String> columns) throws SQLException {
    return SentColumns.of(database, sql.target().name(), columns);
  }

  /** Updates the rows that the table has at no later version. */
  String updateFrom(String relation, SentColumns sent) {
    return "UPDATE %s AS held SET %s, %s = NULL FROM %s AS sent WHERE %s"
        .formatted(
            table(),
            sent.assigning(sql.shape().columnsOfARow()),
            quoted(Bookkeeping.REMOVED_AT),
            relation,
            isNoLater(sent));
  }

  String insertFrom(String relation, SentColumns sent) {
    return "INSERT INTO %s SELECT %s FROM %s AS sent"
        .formatted(sql.tableAndColumns(), sent.casts(), relation);
  }

  String lacksTheKey(SentColumns sent) {
    return "NOT EXISTS (SELECT FROM %s AS held WHERE %s)".formatted(table(), hasTheKey(sent));
  }

  /** The last of the mark's columns is the key. */
  private String removeFrom(String sent, SentColumns mark) {
    String assignments = mark.assigning(mark.names().subList(0, mark.names().size() - 1));
    String removal =
        sql.target().deletes()
            ? "DELETE FROM %s AS held USING %s".formatted(table(), sent)
            : "UPDATE %s AS held SET %s FROM %s".formatted(table(), assignments, sent);
    return "%s WHERE %s AND held.%s IS NULL"
        .formatted(removal, isNoLater(mark), quoted(Bookkeeping.REMOVED_AT));
  }

  private String isNoLater(SentColumns sent) {
    return "%s AND held.%s <= %s"
        .formatted(
            hasTheKey(sent), quoted(Bookkeeping.VERSION), sent.cast(name(Bookkeeping.VERSION)));
  }

  private String hasTheKey(SentColumns sent) {
    return "held.%s = %s".formatted(quoted(Bookkeeping.KEY), sent.cast(name(Bookkeeping.KEY)));
  }

  private String table() {
    return database.dialect().quoteTable(sql.target().name());
  }

  private String name(String bookkeeping) {
    return sql.shape().table().get(bookkeeping).name();
  }

  String quoted(String bookkeeping) {
    return database.dialect().quote(name(bookkeeping));
  }

  private Set<String> keysOf(String statement, ColumnArrays arrays) throws SQLException {
    Set<String> keys = new HashSet<>();
    try (PreparedStatement prepared = arrays.prepare(database.connection(), statement);
        ResultSet written = prepared.executeQuery()) {
      while (written.next()) {
        keys.add(written.getString(1));
      }
    }
    return keys;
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
}
