package dev.composite.store;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.UUID;
import org.flywaydb.core.api.configuration.FluentConfiguration;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteConnection;
import org.sqlite.SQLiteDataSource;
import org.sqlite.SQLiteErrorCode;

/**
 * What the migrations make of an empty SQLite database. Each preview needs a new store, so a
 * process runs them once, in memory, and copies the result.
 */
final class BlankStore {
  private static final String SCHEMA = "main";

  private static byte @Nullable [] pages;

  private BlankStore() {}

  /** Replaces all that the file holds, in one transaction. If it cannot, the file is as it was. */
  static synchronized boolean copyTo(Path file, FluentConfiguration flyway) throws IOException {
    SQLiteDataSource memory = new SQLiteDataSource();
    memory.setUrl("jdbc:sqlite:file:" + UUID.randomUUID() + "?mode=memory&cache=shared");
    try (Connection connection = memory.getConnection()) {
      SQLiteConnection blank = connection.unwrap(SQLiteConnection.class);
      if (pages == null) {
        flyway.dataSource(memory).load().migrate();
        pages = blank.serialize(SCHEMA);
      } else {
        blank.deserialize(SCHEMA, pages);
      }
      return blank.getDatabase().backup(SCHEMA, file.toUri().toString(), null)
          == SQLiteErrorCode.SQLITE_OK.code;
    } catch (SQLException failure) {
      throw new IOException(failure);
    }
  }
}
