package dev.composite.connectors.jdbc;

import static java.util.Objects.requireNonNull;

import dev.composite.config.value.FieldNames;
import dev.composite.config.value.Keys;
import dev.composite.config.value.Suggestions;
import dev.composite.config.value.Value;
import dev.composite.spi.ConnectorException;
import dev.composite.spi.RawRecord;
import dev.composite.spi.RecordSink;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Reads a table or a query through a cursor, in one read-only transaction. Each method throws a
 * {@link ConnectorException} unless it has read to the end.
 */
record TableRecords(DatabaseOrigin origin) {
  private static final int FETCH_ROWS = 1_000;
  private static final String NO_ROWS = " WHERE 1 = 0";

  private interface SessionRead {
    void from(ReadSession session) throws SQLException;
  }

  /** An open transaction, the zone that it is in, and the SQL that selects every row. */
  private record ReadSession(Database database, ZoneId zone, String select) {}

  /** Gives the sink only the header. */
  void readHeader(RecordSink sink) {
    read(session -> header(session, sink));
  }

  /** Of the columns that have one, by their names. */
  Map<String, Decoder> decoders() {
    Map<String, Decoder> decoders = new HashMap<>();
    read(
        session ->
            decoders.putAll(
                columnsOf(session, run(session, session.select() + NO_ROWS)).decoders()));
    return decoders;
  }

  void readAll(RecordSink sink) {
    String query = origin.query();
    read(session -> stream(session, query.isEmpty() ? session.select() : query, sink, any -> true));
  }

  /** Reads the rows that a cursor admits, which moves it on. */
  void readAfter(TableCursor cursor, RecordSink sink) {
    read(session -> readAfter(cursor, sink, session));
  }

  private void readAfter(TableCursor cursor, RecordSink sink, ReadSession session)
      throws SQLException {
    ResultColumns columns = header(session, sink);
    String field = origin.cursorField();
    int position = columns.names().find(field);
    if (position == FieldNames.ABSENT) {
      throw ConnectorException.misconfigured(
          "%s has no column `%s` for `updatedAt`. %s"
              .formatted(
                  origin.location(), field, Suggestions.choose(field, columns.names().names())));
    }
    String name = columns.names().names().get(position);
    Dialect dialect = session.database().dialect();
    String column = dialect.quote(name);
    Optional<String> condition =
        cursor.condition(column, requireNonNull(columns.types().get(name)), dialect);
    String filter =
        condition.map(later -> " WHERE " + later + " OR " + column + " IS NULL").orElse("");
    String sql = session.select() + filter + " ORDER BY " + column;
    stream(session, sql, sink, record -> cursor.admits(record.value(name)));
    cursor.wasReadFrom(Ancestries.of(session.database(), origin.table()));
  }

  private void read(SessionRead reading) {
    SharedTransaction shared = origin.transaction();
    if (shared != null) {
      shared.use(database -> read(reading, database));
      return;
    }
    Database database = new Database(origin.connection(), true);
    try (database) {
      read(reading, database);
      database.endReadAndClose();
    }
  }

  /** A query may ask for today's date, so it runs in the definition's zone. */
  private void read(SessionRead reading, Database database) {
    try {
      ZoneId sessionZone =
          database.beginRead(origin.query().isEmpty() ? ZoneOffset.UTC : origin.reading().zone());
      reading.from(new ReadSession(database, sessionZone, select(database)));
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
  private String select(Database database) throws SQLException {
    return "SELECT * FROM "
        + (origin.query().isEmpty()
            ? database.dialect().quoteTable(TableNames.resolve(origin.table(), database))
            : "(\n" + origin.query() + "\n) AS source");
  }

  private ResultColumns header(ReadSession session, RecordSink sink) throws SQLException {
    return stream(session, session.select() + NO_ROWS, sink, record -> true);
  }

  /**
   * The statement is left to end with its connection. To close it, MariaDB's driver would first
   * fetch every row that a sample or a failed read has not asked for.
   */
  private static ResultSet run(ReadSession session, String sql) throws SQLException {
    session.database().dialect().checkIsOneStatement(sql);
    Statement statement = session.database().connection().createStatement();
    statement.setFetchSize(FETCH_ROWS);
    return statement.executeQuery(sql);
  }

  private ResultColumns columnsOf(ReadSession session, ResultSet rows) throws SQLException {
    return new ResultColumns(
        rows.getMetaData(), session.database(), origin.reading().zone(), session.zone());
  }

  private ResultColumns stream(
      ReadSession session, String sql, RecordSink sink, Predicate<RawRecord> wanted)
      throws SQLException {
    ResultSet rows = run(session, sql);
    ResultColumns columns = columnsOf(session, rows);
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
