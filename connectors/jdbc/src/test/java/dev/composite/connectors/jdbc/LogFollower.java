package dev.composite.connectors.jdbc;

import static java.util.stream.Collectors.joining;

import dev.composite.config.connection.NamedConnection;
import dev.composite.config.plan.Plan;
import dev.composite.config.value.Value;
import dev.composite.config.workspace.Workspace;
import dev.composite.servers.TestDatabase;
import dev.composite.spi.Connectors;
import dev.composite.spi.Shards;
import dev.composite.spi.TransactionLog;
import dev.composite.spi.TransactionLogConnector;
import dev.composite.testkit.Patience;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.postgresql.replication.LogSequenceNumber;

/** Follows some tables' log as a job's thread does, one step at a time. */
final class LogFollower implements TransactionLog.ChangeListener, AutoCloseable {
  private final TestDatabase database;
  private final NamedConnection connection;
  private final List<TransactionLogConnector.WantedTable> wanted;
  private final String name;
  private final List<String> changes = new ArrayList<>();
  private TransactionLog log;
  private TransactionLog.Tail tail;

  /** The properties are the connection's further ones. A column named `unused` is not read. */
  LogFollower(Path folder, TestDatabase database, String properties, String... tables)
      throws IOException {
    this.database = database;
    name = "composite_" + database.rows("SELECT current_database()").get(0);
    Files.writeString(
        folder.resolve("connections.yaml"),
        database.connection("erp").replace("}", ", " + properties + "}"));
    String sources =
        Stream.of(tables)
            .map("{alias: %s, connection: erp, table: %<s, read: log}"::formatted)
            .collect(joining(", "));
    Files.writeString(
        folder.resolve("t.yaml"),
        "id: t\ncolumns: all\nsources: [%s]\n%s"
            .formatted(sources, tables.length > 1 ? "union: {dedup: content-hash}" : ""));
    Plan plan = Workspace.load(folder, Connectors.installed()).planOf("t").orElseThrow();
    connection = plan.sources().get(0).origin().connection();
    wanted =
        plan.sources().stream()
            .map(
                source ->
                    new TransactionLogConnector.WantedTable(
                        source.origin(), name -> !name.equals("unused")))
            .toList();
  }

  /** Takes a snapshot, follows on from it, and returns its position. */
  String begin() {
    return begin(() -> this);
  }

  /** The receivers are asked for once the slot has been made, and before any row is read. */
  String begin(Supplier<TransactionLog.ChangeListener> receivers) {
    close();
    log = new PostgresLog(connection, wanted);
    log.checkFollowable();
    String position = log.snapshotAndKeep(name, Shards.one(), receivers, Clock.systemUTC());
    changes.clear();
    tail = log.follow(name, position, Clock.systemUTC());
    return position;
  }

  void resume(String position) {
    disconnect();
    log = new PostgresLog(connection, wanted);
    tail = log.follow(name, position, Clock.systemUTC());
  }

  /** Reads all that has been committed, and returns the position. */
  String catchUp() {
    LogSequenceNumber end =
        LogSequenceNumber.valueOf(database.rows("SELECT pg_current_wal_flush_lsn()").get(0));
    Patience.waitUntil("the log has been read")
        .until(
            () -> {
              tail.confirm("");
              while (tail.read(this)) {}
              return tail.position()
                  .filter(reached -> LogPosition.parse(reached).lsn().compareTo(end) >= 0)
                  .isPresent();
            });
    return tail.position().orElseThrow();
  }

  TransactionLog.Tail tail() {
    return tail;
  }

  String name() {
    return name;
  }

  /** Since the last call: each table's number, and the kind of change. */
  List<String> takeChanges() {
    List<String> taken = List.copyOf(changes);
    changes.clear();
    return taken;
  }

  @Override
  public void change(int table, List<Value> before, List<Value> after) {
    changes.add(table + (before == null ? " insert" : after == null ? " delete" : " update"));
  }

  @Override
  public void truncate(int table) {
    changes.add(table + " truncate");
  }

  void disconnect() {
    if (tail != null) {
      tail.close();
    }
    if (log != null) {
      log.close();
    }
    tail = null;
    log = null;
    String active =
        "SELECT FROM pg_replication_slots WHERE active AND database = current_database()";
    Patience.waitUntil("the slot is free").until(() -> database.rows(active).isEmpty());
  }

  @Override
  public void close() {
    disconnect();
    new JdbcConnector().releaseLog(connection, name);
  }
}
