package dev.composite.connectors.jdbc;

import dev.composite.config.connection.NamedConnection;
import dev.composite.config.definition.ConnectionDefinition;
import dev.composite.config.definition.Kind;
import dev.composite.config.definition.Settings;
import dev.composite.servers.MariaServer;
import dev.composite.servers.PostgresServer;
import dev.composite.servers.TestDatabase;
import dev.composite.spi.Connectors;
import java.sql.Connection;
import java.sql.Statement;
import java.time.Duration;
import java.util.Map;

/** Test databases, as a plan has them. */
final class TestConnections {
  private TestConnections() {}

  static TestDatabase newDatabase(String server) throws Exception {
    return server.equals("postgres")
        ? PostgresServer.shared().newDatabase()
        : MariaServer.shared().newDatabase();
  }

  static NamedConnection to(TestDatabase database) {
    return to(database, Duration.ofSeconds(7));
  }

  static NamedConnection to(TestDatabase database, Duration timeout) {
    Settings settings =
        new Settings(
            new Kind(DatabaseOptions.class, "jdbc", Connectors.installed()),
            Map.of(
                "jdbc",
                database.url(),
                "user",
                database.user(),
                "password",
                database.password(),
                "timeout",
                timeout));
    return new NamedConnection("erp", new ConnectionDefinition(null, null, settings), ".");
  }

  static String withPassword(TestDatabase database, String password) {
    return new TestDatabase(database.url(), database.user(), password).connection("db");
  }

  /** PostgreSQL stops. MariaDB lets nobody in. */
  static AutoCloseable outage(TestDatabase database) throws Exception {
    if (database.url().startsWith("jdbc:postgresql")) {
      PostgresServer.shared().stop();
      return PostgresServer.shared()::start;
    }
    Connection last = database.connect();
    Statement admin = last.createStatement();
    admin.execute("ALTER USER app@'127.0.0.1' ACCOUNT LOCK");
    return () -> {
      try (last) {
        admin.execute("ALTER USER app@'127.0.0.1' ACCOUNT UNLOCK");
      }
    };
  }
}
