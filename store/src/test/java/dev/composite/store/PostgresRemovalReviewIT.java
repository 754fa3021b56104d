package dev.composite.store;

import dev.composite.servers.TestDatabase;

/** Every case of the {@link RemovalReviewTest}, with the store on a server. */
class PostgresRemovalReviewIT extends RemovalReviewTest {
  private final TestDatabase database;

  PostgresRemovalReviewIT() throws Exception {
    database = StoreDatabases.withUnusualIsolation();
  }

  @Override
  StoreAddress address(String tenant) {
    return StoreAddress.parse(database.urlWithLogin(), tenant, clock);
  }
}
