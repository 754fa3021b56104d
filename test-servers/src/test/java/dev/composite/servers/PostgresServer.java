package dev.composite.servers;

import dev.composite.testkit.Patience;
import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.apache.flink.util.FileUtils;

/** A real PostgreSQL. Its user {@code app} needs a password. */
public final class PostgresServer implements AutoCloseable {
  public static final String PASSWORD = "correct-horse";

  /** Benchmarks need memory and vacuuming. Tests have many small databases, which each cost. */
  private static final boolean AT_SCALE = Boolean.getBoolean("postgres.atScale");

  private static final Set<String> ADDRESSES = ConcurrentHashMap.newKeySet();

  private static PostgresServer shared;

  private final Path data = TemporaryFolders.create("postgres-");
  private final int port = Loopback.freePort();
  private EmbeddedPostgres server;
  private int databases;

  private PostgresServer() throws IOException, SQLException {
    start();
    ADDRESSES.add(url(""));
    Files.writeString(
        data.resolve("pg_hba.conf"),
        "host all postgres 127.0.0.1/32 trust\nhost all all 127.0.0.1/32 scram-sha-256\n");
    administrator()
        .execute(
            "CREATE ROLE app SUPERUSER LOGIN PASSWORD '" + PASSWORD + "'",
            "DO 'BEGIN PERFORM pg_reload_conf(); END'");
  }

  /** Started once for all tests. It bounds the log that a slot may keep, so slots last. */
  public static synchronized PostgresServer shared() throws IOException, SQLException {
    if (shared == null) {
      shared = new PostgresServer();
      Runtime.getRuntime().addShutdownHook(new Thread(shared::close));
      shared.boundSlots();
    }
    return shared;
  }

  /** For a test that restores or reconfigures a whole server, and then closes it. */
  public static PostgresServer separate() throws IOException, SQLException {
    return new PostgresServer();
  }

  /** Whether the URL leads straight to one, and not through a relay or a pooler. */
  static boolean isAt(String url) {
    return ADDRESSES.stream().anyMatch(url::startsWith);
  }

  /** Without a bound, which is PostgreSQL's default, a job's slot is temporary. */
  public void boundSlots() throws SQLException {
    set("max_slot_wal_keep_size", "10GB");
  }

  /** Returns once new connections have the value, which is written as SHOW gives it. */
  public void set(String setting, String value) throws SQLException {
    administrator()
        .execute(
            "ALTER SYSTEM SET " + setting + " = '" + value + "'",
            "DO 'BEGIN PERFORM pg_reload_conf(); END'");
    Patience.waitUntil(setting + " is " + value)
        .until(() -> administrator().rows("SHOW " + setting).equals(List.of(value)));
  }

  /** Stops the server, copies its data directory with its slots, and starts it again. */
  public void copyTo(Path backup) throws IOException {
    stop();
    copy(data, backup);
    start();
  }

  /** Stops the server, and starts it on what {@link #copyTo} has copied. */
  public void restoreFrom(Path backup) throws IOException {
    stop();
    FileUtils.cleanDirectory(data.toFile());
    copy(backup, data);
    start();
  }

  public TestDatabase newDatabase() throws SQLException {
    String name = "test_" + ++databases;
    administrator().execute("CREATE DATABASE " + name + " STRATEGY FILE_COPY");
    return new TestDatabase(url(name), "app", PASSWORD);
  }

  public void drop(TestDatabase database) throws SQLException {
    administrator().execute("DROP DATABASE " + nameOf(database) + " WITH (FORCE)");
  }

  /** Ends the database's sessions, and copies it. */
  public TestDatabase backUp(TestDatabase database) throws SQLException {
    String copy = "test_" + ++databases;
    whileClosed(database, "CREATE DATABASE " + copy + " TEMPLATE " + nameOf(database));
    return new TestDatabase(url(copy), "app", PASSWORD);
  }

  /** Its clients see what they would at a failover to a replica that was behind. */
  public void restore(TestDatabase database, TestDatabase backup) throws SQLException {
    whileClosed(
        database,
        "DROP DATABASE " + nameOf(database) + " WITH (FORCE)",
        "ALTER DATABASE " + nameOf(backup) + " RENAME TO " + nameOf(database));
  }

  public int port() {
    return port;
  }

  public void start() throws IOException {
    server =
        EmbeddedPostgres.builder()
            .setPort(port)
            .setDataDirectory(data)
            .setCleanDataDirectory(false)
            .setRegisterShutdownHook(false)
            .setPGStartupWait(Duration.ofMinutes(1))
            .setLocaleConfig("locale", "C")
            .setServerConfig("listen_addresses", Loopback.ADDRESS)
            .setServerConfig("unix_socket_directories", "")
            .setServerConfig("shared_buffers", AT_SCALE ? "1GB" : "64MB")
            .setServerConfig("autovacuum", String.valueOf(AT_SCALE))
            // Or most of what a connection costs would be hashing.
            .setServerConfig("scram_iterations", "1")
            .setServerConfig("wal_level", "logical")
            .setServerConfig("max_replication_slots", "50")
            .setServerConfig("synchronous_commit", "on")
            .start();
  }

  public void stop() throws IOException {
    server.close();
  }

  private void whileClosed(TestDatabase database, String... statements) throws SQLException {
    String name = nameOf(database);
    administrator()
        .execute(
            "ALTER DATABASE " + name + " ALLOW_CONNECTIONS false",
            "DO $$BEGIN PERFORM pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = '"
                + name
                + "'; END$$");
    administrator().execute(statements);
    administrator().execute("ALTER DATABASE " + name + " ALLOW_CONNECTIONS true");
  }

  private static String nameOf(TestDatabase database) {
    return database.url().substring(database.url().lastIndexOf('/') + 1);
  }

  private TestDatabase administrator() {
    return new TestDatabase(url("postgres"), "postgres", "");
  }

  private String url(String database) {
    return "jdbc:postgresql://" + Loopback.ADDRESS + ":" + port + "/" + database;
  }

  private static void copy(Path from, Path to) throws IOException {
    try (Stream<Path> paths = Files.walk(from)) {
      for (Path path : paths.toList()) {
        Path copy = to.resolve(from.relativize(path));
        if (Files.isDirectory(path)) {
          Files.createDirectories(copy);
        } else {
          Files.copy(path, copy);
        }
      }
    }
  }

  /** Stops it for good, and removes its data. */
  @Override
  public void close() {
    ADDRESSES.remove(url(""));
    try {
      stop();
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
    FileUtils.deleteDirectoryQuietly(data.toFile());
  }
}
