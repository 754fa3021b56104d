package dev.composite.connectors.jdbc;

import static java.util.stream.Collectors.joining;

import dev.composite.config.connection.NamedConnection;
import dev.composite.config.value.Value;
import dev.composite.spi.ConnectorException;
import dev.composite.spi.Shards;
import dev.composite.spi.TransactionLog.ChangeListener;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Supplier;

/**
 * Reads tables as of one moment, in ranges of their pages, on several connections at once.
 *
 * @param watch runs before each fetch, and may end the read by throwing
 */
record TableSnapshot(NamedConnection connection, List<FollowedTable> tables, Runnable watch) {
  private static final int FETCH_ROWS = 2_000;
  private static final long LEAST_PAGES = 1_000;

  /** Before version 14, a range would be found by reading the whole table. */
  private static final String PAGES =
      """
      SELECT CASE WHEN CAST(current_setting('server_version_num') AS int) >= 140000
        THEN coalesce(max(pg_relation_size(part)), 0) / CAST(current_setting('block_size') AS int) ELSE 0 END
      FROM unnest(CAST(? AS oid[])) AS part
      """;

  /**
   * A helper that queued behind an ALTER TABLE, which waits for the first connection, would wait
   * for ever.
   */
  private static final String SETTINGS =
      PostgresLog.TEXT_FORMS.formatted("LOCAL") + "; SET LOCAL lock_timeout = '30s'";

  private record TableRange(int table, String condition, ChangeListener receiver) {}

  /** Of the moment that a slot has exported, or else of now. */
  void read(Optional<String> exported, Shards shards, Supplier<ChangeListener> receivers) {
    Queue<Database> open = new ConcurrentLinkedQueue<>();
    Database first = begin(exported, open);
    try {
      String moment =
          exported.isPresent()
              ? exported.get()
              : first.texts("SELECT pg_export_snapshot()").get(0).get(0);
      // The lock of any read, taken early, since a TRUNCATE would empty the table in this snapshot
      // too.
      for (FollowedTable table : tables) {
        first.texts("SELECT FROM " + table.written() + " WHERE FALSE");
      }
      first.checkNoTableWasReloaded();
      shards.forEach(
          parts(first, receivers),
          shard -> {
            Database own = shard == 0 ? first : begin(Optional.of(moment), open);
            return part -> read(part, own);
          });
    } catch (SQLException failure) {
      throw cannotRead(first, failure);
    } finally {
      open.forEach(Database::endReadAndClose);
    }
  }

  private Database begin(Optional<String> moment, Queue<Database> open) {
    Database database = new Database(connection, true);
    try {
      database.beginRepeatableRead();
      database.beginRead(ZoneOffset.UTC);
      database.execute(
          moment.map(name -> "SET TRANSACTION SNAPSHOT '" + name + "'; ").orElse("") + SETTINGS);
      open.add(database);
      return database;
    } catch (SQLException failure) {
      try (database) {
        throw cannotRead(database, failure);
      }
    }
  }

  private List<TableRange> parts(Database database, Supplier<ChangeListener> receivers)
      throws SQLException {
    List<TableRange> parts = new ArrayList<>();
    for (int table = 0; table < tables.size(); table++) {
      String oids = Publication.oids(tables.get(table).facts().relations().stream());
      long pages = Long.parseLong(database.texts(PAGES, oids).get(0).get(0));
      long count = Math.max(1, Math.min(Shards.MOST, pages / LEAST_PAGES));
      for (long part = 0; part < count; part++) {
        String from = part == 0 ? "" : " AND ctid >= '(" + pages * part / count + ",0)'";
        String until =
            part == count - 1 ? "" : " AND ctid < '(" + pages * (part + 1) / count + ",0)'";
        parts.add(new TableRange(table, " WHERE TRUE" + from + until, receivers.get()));
      }
    }
    return parts;
  }

  private void read(TableRange part, Database database) {
    FollowedTable table = tables.get(part.table());
    List<Integer> used = table.used();
    String columns =
        used.stream().map(table.names()::get).map(database.dialect()::quote).collect(joining(", "));
    try (Statement statement = database.connection().createStatement()) {
      statement.setFetchSize(FETCH_ROWS);
      ResultSet rows =
          statement.executeQuery(
              "SELECT " + columns + " FROM " + table.written() + part.condition());
      for (long count = 0; rows.next(); count++) {
        if (count % FETCH_ROWS == 0) {
          watch.run();
        }
        if (Thread.currentThread().isInterrupted()) {
          throw new CancellationException("The job is stopping");
        }
        Value[] row = table.emptyRow();
        for (int index = 0; index < used.size(); index++) {
          String text = rows.getString(index + 1);
          row[used.get(index)] =
              text == null ? Value.EMPTY : table.columns().parse(used.get(index), text);
        }
        part.receiver().change(part.table(), null, Arrays.asList(row));
      }
    } catch (SQLException failure) {
      throw cannotRead(database, failure);
    }
  }

  private static ConnectorException cannotRead(Database database, SQLException failure) {
    return database.failure(
        "cannot read a snapshot of its tables", failure, "Check that the user may read them.");
  }
}
