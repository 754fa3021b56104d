package dev.composite.store;

import java.util.Map;
import java.util.function.Function;
import org.flywaydb.core.api.configuration.FluentConfiguration;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.postgresql.ds.PGSimpleDataSource;

/**
 * A store on a server, in a schema of its own. Writers of different composites do not wait for each
 * other.
 */
final class PostgresBackend implements Backend {
  private static final String DEFAULT_SCHEMA = "composite";
  private static final int CONNECT_SECONDS = 10;

  /**
   * Every query here has an index, but a window's staged rows have no statistics yet, and a plan
   * that scans them for each page is quadratic. The keepalives end a vanished host's locks.
   */
  private static final String SESSION =
      """
      SET enable_seqscan = off; SET enable_bitmapscan = off; SET enable_sort = off;
      SET enable_hashjoin = off; SET enable_mergejoin = off; SET jit = off;
      SET tcp_keepalives_idle = 10; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 4
      """;

  private final PGSimpleDataSource dataSource = new PGSimpleDataSource();

  PostgresBackend(StoreAddress address) {
    dataSource.setApplicationName("composite");
    dataSource.setCurrentSchema(DEFAULT_SCHEMA);
    dataSource.setLoginTimeout(CONNECT_SECONDS);
    dataSource.setTcpKeepAlive(true);
    dataSource.setDefaultRowFetchSize(Batch.SIZE);
    try {
      dataSource.setUrl(address.url());
    } catch (IllegalArgumentException invalid) {
      throw new StoreException(
          "The store's URL "
              + address.url()
              + " is not valid. Write it as jdbc:postgresql://host:port/database.",
          null);
    }
    dataSource.setPassword(address.secrets().getOrDefault("password", System.getenv("PGPASSWORD")));
    dataSource.setSslPassword(address.secrets().get("sslpassword"));
  }

  @Override
  public Handle connect() {
    Handle handle = Jdbi.open(dataSource);
    handle.execute(SESSION);
    return handle;
  }

  @Override
  public String advice() {
    return "Check its host, user and password, and that the user may create the schema `"
        + dataSource.getCurrentSchema()
        + "` or owns it.";
  }

  @Override
  public boolean hasMigrationHistory(Handle handle) {
    return handle
        .select("SELECT to_regclass('flyway_schema_history') IS NOT NULL")
        .mapTo(Boolean.class)
        .one();
  }

  @Override
  public void migrate(FluentConfiguration flyway) {
    flyway
        .dataSource(dataSource)
        .schemas(dataSource.getCurrentSchema())
        .locations(Migrations.SHARED, "classpath:dev/composite/store/postgresql")
        .placeholders(Map.of("clustered", ""))
        .load()
        .migrate();
  }

  @Override
  public <T> T read(Handle handle, Function<Handle, T> work) {
    return handle.inTransaction(
        transaction -> {
          transaction.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY");
          return work.apply(transaction);
        });
  }

  @Override
  public <T> T write(Handle handle, Function<Handle, T> work) {
    return handle.inTransaction(work::apply);
  }

  @Override
  public Insertion load(Handle handle, String tableAndColumns) {
    return new PostgresCopy(handle, tableAndColumns);
  }

  @Override
  public void lockCatalog(Handle handle) {
    handle.execute(
        "SELECT pg_advisory_xact_lock(CAST(CAST(CAST('composites' AS regclass) AS oid) AS"
            + " bigint))");
  }

  @Override
  public String likeInAnyCase(String column) {
    return "lower(" + column + " COLLATE \"C\") LIKE ?";
  }
}
