package dev.composite.store;

import dev.composite.servers.TestDatabase;

/** Every case of the {@link PublisherTest}, with the store on a server. */
class PostgresPublisherIT extends PublisherTest {
  private final TestDatabase database;

  PostgresPublisherIT() throws Exception {
    database = StoreDatabases.withUnusualIsolation();
  }

  @Override
  StoreAddress address(String tenant) {
    return StoreAddress.parse(database.urlWithLogin(), tenant, clock);
  }

  @Override
  String storedSize(String column) {
    return "pg_column_size(" + column + ")";
  }
}
