package dev.composite.store;

import dev.composite.servers.TestDatabase;

/** Every case of the {@link TargetLedgerTest}, with the store on a server. */
class PostgresTargetLedgerIT extends TargetLedgerTest {
  private final TestDatabase database;

  PostgresTargetLedgerIT() throws Exception {
    database = StoreDatabases.withUnusualIsolation();
  }

  @Override
  StoreAddress address(String tenant) {
    return StoreAddress.parse(database.urlWithLogin(), tenant, clock);
  }
}
