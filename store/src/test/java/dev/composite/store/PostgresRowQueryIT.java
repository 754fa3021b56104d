package dev.composite.store;

import dev.composite.servers.TestDatabase;

/** Every case of the {@link RowQueryTest}, with the store on a server. */
class PostgresRowQueryIT extends RowQueryTest {
  private final TestDatabase database;

  PostgresRowQueryIT() throws Exception {
    database = StoreDatabases.withUnusualIsolation();
  }

  @Override
  StoreAddress address(String tenant) {
    return StoreAddress.parse(database.urlWithLogin(), tenant, clock);
  }
}
