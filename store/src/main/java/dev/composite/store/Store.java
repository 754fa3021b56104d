package dev.composite.store;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.Consumer;
import java.util.function.Function;
import javax.sql.DataSource;
import org.flywaydb.core.api.FlywayException;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.JdbiException;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteConfig.TransactionMode;
import org.sqlite.SQLiteConnection;
import org.sqlite.SQLiteConnectionConfig;
import org.sqlite.SQLiteDataSource;

/** One connection to the store, for one thread at a time. */
public final class Store implements AutoCloseable {
  /** SQLite has one writer, and another table's window may take minutes to commit. */
  private static final Duration WAIT_FOR_WRITER = Duration.ofMinutes(30);

  private static final int CACHE_KIBIBYTES = 32 << 10;

  private final Handle handle;
  private final String tenant;

  private Store(Handle handle, String tenant) {
    this.handle = handle;
    this.tenant = tenant;
  }

  /** Opens the store, creating and migrating it as needed. */
  public static Store open(StoreAddress address) {
    Path file = address.file();
    try {
      Files.createDirectories(requireNonNull(file.getParent()));
      DataSource dataSource = dataSource(file);
      Handle handle = Jdbi.open(dataSource);
      try {
        Migrations.apply(handle, dataSource, file);
      } catch (IOException | RuntimeException failure) {
        handle.close();
        throw failure;
      }
      return new Store(handle, address.tenant());
    } catch (IOException | JdbiException | FlywayException failure) {
      Throwable cause = requireNonNullElse(failure.getCause(), failure);
      throw new StoreException(
          "The store "
              + file
              + " cannot be opened: "
              + cause.getMessage()
              + ". Check that it is a store, and that you may write to its folder.",
          failure);
    }
  }

  public Catalog catalog() {
    return new Catalog(this);
  }

  @Override
  public void close() {
    handle.close();
  }

  String tenant() {
    return tenant;
  }

  /** Reads one consistent state, and holds up no writer. */
  <T> T read(Function<Handle, T> work) {
    return handle.inTransaction(work::apply);
  }

  /** Takes the write lock at the start, since SQLite cannot wait for it in mid-transaction. */
  <T> T write(Function<Handle, T> work) {
    SQLiteConnectionConfig connection =
        ((SQLiteConnection) handle.getConnection()).getConnectionConfig();
    connection.setTransactionMode(TransactionMode.IMMEDIATE);
    return handle.inTransaction(
        transaction -> {
          // The driver begins again after each commit, which must not take the lock.
          connection.setTransactionMode(TransactionMode.DEFERRED);
          return work.apply(transaction);
        });
  }

  void update(Consumer<Handle> work) {
    write(
        transaction -> {
          work.accept(transaction);
          return true;
        });
  }

  private static DataSource dataSource(Path file) {
    SQLiteConfig config = new SQLiteConfig();
    // A checkpoint forgets what it has handed to the store, so a commit must be as durable.
    config.setSynchronous(SQLiteConfig.SynchronousMode.FULL);
    config.setBusyTimeout((int) WAIT_FOR_WRITER.toMillis());
    config.setCacheSize(-CACHE_KIBIBYTES);
    config.setGetGeneratedKeys(false);
    SQLiteDataSource dataSource = new SQLiteDataSource(config);
    dataSource.setUrl("jdbc:sqlite:" + file.toUri());
    return dataSource;
  }
}
