package dev.composite.store;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import javax.sql.DataSource;
import org.flywaydb.core.api.configuration.FluentConfiguration;
import org.jdbi.v3.core.Handle;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteConnection;
import org.sqlite.SQLiteConnectionConfig;
import org.sqlite.SQLiteDataSource;
import org.sqlite.SQLiteException;

/** A store in a file. It has one writer at a time, and one host. */
final class SqliteBackend implements Backend {
  /** Another table's rows may take minutes to fold. */
  private static final Duration WAIT_FOR_WRITER = Duration.ofMinutes(30);

  private static final int CACHE_KIBIBYTES = 32 << 10;

  private final Path file;
  private final SQLiteDataSource dataSource;

  SqliteBackend(Path file) {
    this.file = file;
    SQLiteConfig config = new SQLiteConfig();
    // A checkpoint forgets what it has handed to the store, so a commit must be as durable.
    config.setSynchronous(SQLiteConfig.SynchronousMode.FULL);
    config.setBusyTimeout((int) WAIT_FOR_WRITER.toMillis());
    config.setCacheSize(-CACHE_KIBIBYTES);
    config.setGetGeneratedKeys(false);
    dataSource = new SQLiteDataSource(config);
    dataSource.setUrl("jdbc:sqlite:" + file.toUri());
  }

  @Override
  public DataSource dataSource() {
    return dataSource;
  }

  @Override
  public Handle connect() throws IOException {
    Files.createDirectories(requireNonNull(file.getParent()));
    OwnerOnly.createFile(file); // SQLite gives its other files the same permissions.
    return Backend.handle(dataSource::getConnection);
  }

  @Override
  public String advice() {
    return "Check that it is a store, and that you may write to its folder.";
  }

  @Override
  public String hasMigrationHistory() {
    return "SELECT count(*) > 0 FROM sqlite_master WHERE name = 'flyway_schema_history'";
  }

  /**
   * Flyway cannot lock SQLite, so a file keeps out other processes, and the monitor other threads.
   */
  @Override
  public void migrate(FluentConfiguration flyway) throws IOException {
    synchronized (SqliteBackend.class) {
      try (FileChannel channel =
              FileChannel.open(
                  Path.of(file + "-migration"),
                  StandardOpenOption.CREATE,
                  StandardOpenOption.WRITE);
          FileLock lock = channel.lock();
          Handle handle = connect()) {
        handle.createQuery("PRAGMA journal_mode = WAL").mapTo(String.class).one();
        flyway.locations(Migrations.SHARED).placeholders(Map.of("clustered", "WITHOUT ROWID"));
        boolean isNew =
            handle.select("SELECT count(*) = 0 FROM sqlite_master").mapTo(Boolean.class).one();
        if (!isNew || !BlankStore.copyTo(file, flyway)) {
          flyway.dataSource(dataSource).load().migrate();
        }
      }
    }
  }

  @Override
  public <T> T read(Handle handle, Function<Handle, T> work) {
    return handle.inTransaction(work::apply);
  }

  /** The log starts over only if a reader begins with all of it in the file. */
  @Override
  public void endLongRead(Handle handle) {
    handle.createQuery("PRAGMA wal_checkpoint(PASSIVE)").mapTo(Integer.class).one();
  }

  @Override
  public void scrub(Handle handle) {
    handle.execute("VACUUM");
    handle.createQuery("PRAGMA wal_checkpoint(TRUNCATE)").mapTo(Integer.class).one();
  }

  /** Takes the write lock at the start, since SQLite cannot wait for it in mid-transaction. */
  @Override
  public <T> T write(Handle handle, Function<Handle, T> work) {
    SQLiteConnectionConfig connection =
        StatementBatch.unchecked(() -> handle.getConnection().unwrap(SQLiteConnection.class))
            .getConnectionConfig();
    connection.setTransactionMode(SQLiteConfig.TransactionMode.IMMEDIATE);
    return handle.inTransaction(
        transaction -> {
          // The driver begins again after each commit, which must not take the lock.
          connection.setTransactionMode(SQLiteConfig.TransactionMode.DEFERRED);
          return work.apply(transaction);
        });
  }

  @Override
  public boolean hasOneWriter() {
    return true;
  }

  @Override
  public boolean canFoldAtOnce(Handle handle, long tableId) {
    return StatementBatch.unchecked(
        () -> isWritable(handle.getConnection().unwrap(SQLiteConnection.class)));
  }

  private static boolean isWritable(SQLiteConnection connection) throws SQLException {
    connection.setBusyTimeout(0);
    try (Statement lock = connection.createStatement()) {
      lock.executeUpdate("BEGIN IMMEDIATE; ROLLBACK");
      return true;
    } catch (SQLiteException busyOrReadOnly) {
      return false;
    } finally {
      connection.setBusyTimeout((int) WAIT_FOR_WRITER.toMillis());
    }
  }

  @Override
  public void upsertRows(Handle handle, long tableId, List<RowUpsert> rows, boolean isEmpty) {
    try (Inserts inserts = new Inserts(handle, RowUpsert.statement("VALUES <rows>", isEmpty))) {
      for (RowUpsert upsert : rows) {
        inserts.add(
            tableId,
            upsert.key(),
            LongTexts.deflate(upsert.row().cells()),
            upsert.row().winnerSources(),
            upsert.row().allSources(),
            upsert.contributingSources(),
            upsert.version(),
            upsert.removedAt());
      }
    }
  }

  @Override
  public String likeInAnyCase(String column) {
    return "(typeof(" + column + ") = 'blob' OR " + column + " LIKE ?)";
  }

  @Override
  public CellOrder.Sql column(Handle read, String alias) {
    return SqliteCells.column(read, alias);
  }

  @Override
  public Object comparable(BigDecimal number) {
    return SqliteCells.sortable(number);
  }
}
