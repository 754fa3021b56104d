package dev.composite.store;

import java.sql.PreparedStatement;
import java.sql.SQLException;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/**
 * One statement, run for many rows. It is plain JDBC because every published row goes through it.
 */
final class Batch implements AutoCloseable {
  static final int SIZE = 1_000;

  private final PreparedStatement statement;
  private int waiting;

  Batch(Handle handle, String sql) {
    try {
      statement = handle.getConnection().prepareStatement(sql);
    } catch (SQLException failure) {
      throw refused(failure);
    }
  }

  void add(@Nullable Object... arguments) {
    try {
      for (int index = 0; index < arguments.length; index++) {
        statement.setObject(index + 1, arguments[index]);
      }
      statement.addBatch();
      if (++waiting == SIZE) {
        statement.executeBatch();
        waiting = 0;
      }
    } catch (SQLException failure) {
      throw refused(failure);
    }
  }

  /** Runs what is still waiting. */
  @Override
  public void close() {
    try (PreparedStatement closing = statement) {
      if (waiting > 0) {
        closing.executeBatch();
      }
    } catch (SQLException failure) {
      throw refused(failure);
    }
  }

  private static StoreException refused(SQLException failure) {
    return new StoreException("The store cannot be written: " + failure.getMessage(), failure);
  }
}
