package dev.composite.store;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Map;
import javax.sql.DataSource;
import org.flywaydb.core.Flyway;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;

/**
 * Brings a store's schema up to date. Flyway is slow to start, so it runs only when the schema is
 * behind.
 */
final class Migrations {
  static final int LATEST = 1;

  private Migrations() {}

  static void apply(Handle handle, DataSource dataSource, Path file) throws IOException {
    int version = version(handle);
    if (version > LATEST) {
      throw new StoreException(
          "The store "
              + file
              + " was written by a newer version of Composite Tables. Upgrade to open it.",
          null);
    }
    if (version < LATEST) {
      migrate(dataSource, file);
    }
  }

  /**
   * Flyway cannot lock SQLite, so a file keeps out other processes, and the monitor other threads.
   */
  private static synchronized void migrate(DataSource dataSource, Path file) throws IOException {
    Path lockFile = Path.of(file + "-migration");
    try (FileChannel channel =
            FileChannel.open(lockFile, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        FileLock lock = channel.lock();
        Handle handle = Jdbi.open(dataSource)) {
      handle.createQuery("PRAGMA journal_mode = WAL").mapTo(String.class).one();
      Flyway.configure(Migrations.class.getClassLoader())
          .dataSource(dataSource)
          .locations("classpath:dev/composite/store/migrations")
          .placeholders(Map.of("clustered", "WITHOUT ROWID"))
          .load()
          .migrate();
    }
  }

  private static int version(Handle handle) {
    boolean migrated =
        handle
                .select("SELECT count(*) FROM sqlite_master WHERE name = 'flyway_schema_history'")
                .mapTo(Integer.class)
                .one()
            > 0;
    if (!migrated) {
      return 0;
    }
    return handle
        .select(
            "SELECT coalesce(max(CAST(version AS INTEGER)), 0) FROM flyway_schema_history WHERE"
                + " success")
        .mapTo(Integer.class)
        .one();
  }
}
