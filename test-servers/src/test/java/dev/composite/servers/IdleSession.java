package dev.composite.servers;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;

/**
 * Keeps the session of the last look at a {@link PostgresServer} for the next. A new one costs the
 * server a process, and a test that waits looks many times.
 */
final class IdleSession {
  private static final AtomicReference<IdleSession> KEPT = new AtomicReference<>();

  private final TestDatabase database;
  private final Connection connection;

  private IdleSession(TestDatabase database) throws SQLException {
    this.database = database;
    connection = database.connect();
  }

  static List<String> rows(TestDatabase database, String query) throws SQLException {
    IdleSession session = KEPT.getAndSet(null);
    if (session == null || !session.database.equals(database) || !session.reset()) {
      close(session);
      session = new IdleSession(database);
    }
    try {
      return TestDatabase.rows(session.connection, query);
    } finally {
      close(KEPT.getAndSet(session));
    }
  }

  static void end() throws SQLException {
    close(KEPT.getAndSet(null));
  }

  /** It cannot be if the server has ended it. */
  private boolean reset() {
    try (Statement statement = connection.createStatement()) {
      statement.execute("DISCARD ALL");
      return true;
    } catch (SQLException ended) {
      return false;
    }
  }

  private static void close(IdleSession session) throws SQLException {
    if (session != null) {
      session.connection.close();
    }
  }
}
