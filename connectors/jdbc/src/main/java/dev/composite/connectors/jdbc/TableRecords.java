package dev.composite.connectors.jdbc;

import static java.util.Objects.requireNonNull;

import dev.composite.config.value.FieldNames;
import dev.composite.config.value.Keys;
import dev.composite.config.value.Suggestions;
import dev.composite.config.value.Value;
import dev.composite.spi.Ancestry;
import dev.composite.spi.ConnectorException;
import dev.composite.spi.RawRecord;
import dev.composite.spi.RecordSink;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Reads a table or a query through a cursor, in one read-only transaction.
 *
 * @param sessionZone the zone that the transaction is in
 * @param select the SQL that selects every row
 */
record TableRecords(DatabaseOrigin origin, Database database, ZoneId sessionZone, String select) {
  private static final int FETCH_ROWS = 1_000;
  private static final String NO_ROWS = " WHERE 1 = 0";

  interface SessionRead {
    void from(TableRecords records) throws SQLException;
  }

  /** Throws a {@link ConnectorException} unless it has read to the end. */
  static void read(DatabaseOrigin origin, SessionRead reading) {
    SharedTransaction shared = origin.transaction();
    if (shared != null) {
      shared.use(database -> read(origin, reading, database));
      return;
    }
    try (Database database = new Database(origin.connection(), true)) {
      read(origin, reading, database);
      database.endReadAndClose();
    }
  }

  ResultColumns columns() throws SQLException {
    return columnsOf(run(select + NO_ROWS));
  }

  /** Gives the sink only the header. */
  ResultColumns readHeader(RecordSink sink) throws SQLException {
    return stream(select + NO_ROWS, sink, any -> true);
  }

  void readAll(RecordSink sink) throws SQLException {
    stream(origin.query().isEmpty() ? select : origin.query(), sink, any -> true);
  }

  /** Reads the rows that a cursor admits, which moves it on. Returns what they were read from. */
  Ancestry readAfter(TableCursor cursor, RecordSink sink) throws SQLException {
    ResultColumns columns = readHeader(sink);
    String field = origin.cursorField();
    int position = columns.names().find(field);
    if (position == FieldNames.ABSENT) {
      throw ConnectorException.misconfigured(
          "%s has no column `%s` for `updatedAt`. %s"
              .formatted(
                  origin.location(), field, Suggestions.choose(field, columns.names().names())));
    }
    String name = columns.names().names().get(position);
    Dialect dialect = database.dialect();
    String column = dialect.quote(name);
    Optional<String> condition =
        cursor.condition(column, requireNonNull(columns.types().get(name)), dialect);
    String filter =
        condition.map(later -> " WHERE " + later + " OR " + column + " IS NULL").orElse("");
    String sql = select + filter + " ORDER BY " + column;
    stream(sql, sink, record -> cursor.admits(record.value(name)));
    return Ancestries.of(database, origin.table());
  }

  /** A query may ask for today's date, so it runs in the definition's zone. */
  private static void read(DatabaseOrigin origin, SessionRead reading, Database database) {
    try {
      ZoneId sessionZone =
          database.beginRead(origin.query().isEmpty() ? ZoneOffset.UTC : origin.reading().zone());
      reading.from(new TableRecords(origin, database, sessionZone, select(origin, database)));
      database.checkNoTableWasReloaded();
    } catch (SQLException failure) {
      throw origin.query().isEmpty()
          ? database.failure(
              "cannot read the table `" + origin.table() + "`",
              failure,
              "Check `table`, and that the user may read it.")
          : database.failure("cannot run the query", failure, "Mend `query`; it may only read.");
    }
  }

  /** The query is on lines of its own, as it may end in a comment. */
  private static String select(DatabaseOrigin origin, Database database) throws SQLException {
    return "SELECT * FROM "
        + (origin.query().isEmpty()
            ? database.dialect().quoteTable(TableNames.resolve(origin.table(), database))
            : "(\n" + origin.query() + "\n) AS source");
  }

  /**
   * The statement is left to end with its connection. To close it, MariaDB's driver would first
   * fetch every row that a sample or a failed read has not asked for.
   */
  private ResultSet run(String sql) throws SQLException {
    database.dialect().checkIsOneStatement(sql);
    Statement statement = database.connection().createStatement();
    statement.setFetchSize(FETCH_ROWS);
    return statement.executeQuery(sql);
  }

  private ResultColumns columnsOf(ResultSet rows) throws SQLException {
    return new ResultColumns(rows.getMetaData(), database, origin.reading().zone(), sessionZone);
  }

  private ResultColumns stream(String sql, RecordSink sink, Predicate<RawRecord> wanted)
      throws SQLException {
    ResultSet rows = run(sql);
    ResultColumns columns = columnsOf(rows);
    sink.header(origin.location(), columns.names(), columns.types());
    for (long number = 1; rows.next(); number++) {
      if (Thread.currentThread().isInterrupted()) {
        throw new SQLException("the job is stopping");
      }
      RawRecord record = toRecord(columns.names(), columns.read(rows), number);
      if ((record.problem() != null || wanted.test(record)) && !sink.record(record)) {
        break;
      }
    }
    return columns;
  }

  private RawRecord toRecord(FieldNames fields, List<Value> values, long number) {
    Supplier<String> place =
        () -> {
          List<Value> parts =
              origin.key().stream()
                  .map(new RawRecord(origin::location, fields, values, null)::value)
                  .toList();
          return origin.location()
              + (parts.isEmpty() || parts.contains(Value.EMPTY)
                  ? " row " + number
                  : " key " + Keys.label(Keys.of(parts)));
        };
    return RawRecord.ofRow(place, fields, values);
  }
}
