package dev.composite.store;

import dev.composite.servers.PostgresServer;
import dev.composite.servers.TestDatabase;

final class StoreDatabases {
  private StoreDatabases() {}

  /** The store must not depend on a server's default isolation. */
  static TestDatabase withUnusualIsolation() throws Exception {
    TestDatabase database = PostgresServer.shared().newDatabase();
    String name = database.rows("SELECT current_database()").get(0);
    database.execute(
        "ALTER DATABASE " + name + " SET default_transaction_isolation = 'repeatable read'");
    return database;
  }
}
