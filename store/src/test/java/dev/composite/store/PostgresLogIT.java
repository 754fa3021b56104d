package dev.composite.store;

import dev.composite.servers.TestDatabase;

/** Every case of the {@link LogTest}, with the store on a server. */
class PostgresLogIT extends LogTest {
  private final TestDatabase database;

  PostgresLogIT() throws Exception {
    database = StoreDatabases.withUnusualIsolation();
  }

  @Override
  StoreAddress address(String tenant) {
    return StoreAddress.parse(database.urlWithLogin(), tenant, clock);
  }
}
