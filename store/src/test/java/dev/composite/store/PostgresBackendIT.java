package dev.composite.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;

import dev.composite.servers.PostgresServer;
import dev.composite.servers.TestDatabase;
import dev.composite.store.access.Lease;
import java.time.Clock;
import java.util.List;
import org.jdbi.v3.core.Handle;
import org.junit.jupiter.api.Test;

class PostgresBackendIT {
  private static final String OUTLAST_THE_LIMIT = "DO 'BEGIN PERFORM pg_sleep(1.5); END'";

  @Test
  void thePlannersSettingsEndWithEachTransaction() throws Exception {
    String url = PostgresServer.shared().newDatabase().urlWithLogin();
    Backend backend = Backend.of(StoreAddress.parse(url, "default", Clock.systemUTC()));
    try (Handle handle = backend.connect()) {
      assertThat(backend.read(handle, PostgresBackendIT::scans)).isEqualTo("off");
      assertThat(backend.write(handle, PostgresBackendIT::scans)).isEqualTo("off");
      assertThat(scans(handle)).isEqualTo("on");
    }
  }

  /** PostgreSQL refuses to update or delete from a published table that has no replica identity. */
  @Test
  void everyTableCanBeWrittenUnderAPublicationOfAllTables() throws Exception {
    TestDatabase database = PostgresServer.shared().newDatabase();
    database.execute("CREATE PUBLICATION everything FOR ALL TABLES");

    try (Store store =
        Store.open(StoreAddress.parse(database.urlWithLogin(), "default", Clock.systemUTC()))) {
      String published = "SELECT tablename FROM pg_publication_tables";
      List<String> tables =
          store.read(handle -> handle.select(published).mapTo(String.class).list());

      assertThat(tables).contains("schema_events", "flyway_schema_history");
      assertThat(tables)
          .allSatisfy(table -> store.update(handle -> handle.execute("DELETE FROM " + table)));
    }
  }

  @Test
  void aLeaseOutlastsTheServersLimitOnIdleSessions() throws Exception {
    TestDatabase database = PostgresServer.shared().newDatabase();
    StoreAddress address = limited(database, "idle_session_timeout");
    Store.open(StoreAddress.parse(database.urlWithLogin(), "default", Clock.systemUTC())).close();

    try (Lease lease = new Lease(address, "t")) {
      assertThat(lease.take(Lease.LeaseUse.BUILD)).isTrue();
      database.execute(OUTLAST_THE_LIMIT);

      assertThat(lease.holder()).contains(Lease.LeaseUse.BUILD);
    }
  }

  @Test
  void aReadOutlastsTheServersLimitOnTransactions() throws Exception {
    TestDatabase database = PostgresServer.shared().newDatabase();
    Backend backend = Backend.of(limited(database, "transaction_timeout"));

    try (Handle handle = backend.connect()) {
      assertThatNoException()
          .isThrownBy(() -> backend.read(handle, read -> read.execute(OUTLAST_THE_LIMIT)));
    }
  }

  private static StoreAddress limited(TestDatabase database, String timeout) {
    String options = "&options=-c%20" + timeout + "=1000";
    return StoreAddress.parse(database.urlWithLogin() + options, "default", Clock.systemUTC());
  }

  private static String scans(Handle handle) {
    return handle.select("SHOW enable_seqscan").mapTo(String.class).one();
  }
}
