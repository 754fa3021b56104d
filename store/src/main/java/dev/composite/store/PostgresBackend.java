package dev.composite.store;

import dev.composite.spi.watchdog.Watchdog;
import dev.composite.spi.watchdog.WatchedSockets;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import javax.sql.DataSource;
import org.flywaydb.core.api.configuration.FluentConfiguration;
import org.jdbi.v3.core.ConnectionException;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.JdbiException;
import org.postgresql.ds.PGSimpleDataSource;

/**
 * A store on a server, in a schema of its own. Writers of different composites do not wait for each
 * other.
 */
final class PostgresBackend implements Backend {
  private static final String DEFAULT_SCHEMA = "composite";
  private static final int CONNECT_SECONDS = 10;

  /** For a connection that is lost while its server still answers others. */
  private static final int SILENCE_SECONDS = 1_800;

  /** They end a vanished host's locks, of which a lease outlasts its transaction. */
  private static final String KEEPALIVES =
      "SET tcp_keepalives_idle = 10; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 4";

  /**
   * Every query here has an index, but rows that were just written have no statistics yet, and a
   * plan that scans them for each page is quadratic. They are local, as through a pooler the
   * session would be an app's next.
   */
  private static final String PLANNER =
      """
      SET LOCAL enable_seqscan = off; SET LOCAL enable_bitmapscan = off; SET LOCAL enable_sort = off;
      SET LOCAL enable_hashjoin = off; SET LOCAL enable_mergejoin = off; SET LOCAL jit = off
      """;

  /** A read lasts as long as the target that it is sent to takes. */
  private static final String BEGIN_READ =
      "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY; SET LOCAL"
          + " idle_in_transaction_session_timeout = 0; ";

  private static final String NO_TRANSACTION_TIMEOUT = "SET LOCAL transaction_timeout = 0; ";
  private static final int FIRST_WITH_TRANSACTION_TIMEOUT = 17;

  /**
   * Whatever the server's default: after waiting for a lock, a write must see what its holder did.
   */
  private static final String BEGIN_WRITE = "SET TRANSACTION ISOLATION LEVEL READ COMMITTED; ";

  private final PGSimpleDataSource dataSource = new PGSimpleDataSource();
  private final Watchdog watchdog;

  PostgresBackend(StoreAddress address) {
    dataSource.setApplicationName("composite");
    dataSource.setCurrentSchema(DEFAULT_SCHEMA);
    dataSource.setTcpKeepAlive(true);
    dataSource.setDefaultRowFetchSize(StatementBatch.SIZE);
    try {
      dataSource.setUrl(address.url());
    } catch (IllegalArgumentException invalid) {
      throw new StoreException(
          "The store's URL "
              + address.url()
              + " is not valid. Write it as jdbc:postgresql://host:port/database.",
          null);
    }
    // Whatever is set before the URL overrides it.
    if (dataSource.getLoginTimeout() <= 0) {
      dataSource.setLoginTimeout(CONNECT_SECONDS);
    }
    if (dataSource.getSocketTimeout() == 0) {
      dataSource.setSocketTimeout(SILENCE_SECONDS);
    }
    if (dataSource.getSocketFactory() == null) {
      dataSource.setSocketFactory(WatchedSockets.class.getName());
    }
    dataSource.setPassword(address.secrets().getOrDefault("password", System.getenv("PGPASSWORD")));
    dataSource.setSslPassword(address.secrets().get("sslpassword"));
    watchdog =
        new Watchdog(
            "the store",
            Duration.ofSeconds(dataSource.getLoginTimeout()),
            dataSource::getConnection);
  }

  @Override
  public DataSource dataSource() {
    return new PGSimpleDataSource() {
      @Override
      public Connection getConnection() throws SQLException {
        return watchdog.open();
      }
    };
  }

  @Override
  public Handle connect() {
    Handle handle = Backend.handle(watchdog::open);
    handle.execute(KEEPALIVES);
    return handle;
  }

  @Override
  public String advice() {
    return "Check its host, user and password, and that the user may create the schema `"
        + dataSource.getCurrentSchema()
        + "` or owns it.";
  }

  @Override
  public String hasMigrationHistory() {
    return "SELECT to_regclass('flyway_schema_history') IS NOT NULL";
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
    int version =
        StatementBatch.unchecked(
            () -> handle.getConnection().getMetaData().getDatabaseMajorVersion());
    String unlimited = version < FIRST_WITH_TRANSACTION_TIMEOUT ? "" : NO_TRANSACTION_TIMEOUT;
    return inTransaction(handle, BEGIN_READ + unlimited + PLANNER, work);
  }

  @Override
  public <T> T write(Handle handle, Function<Handle, T> work) {
    return inTransaction(handle, BEGIN_WRITE + PLANNER, work);
  }

  @Override
  public void upsertRows(Handle handle, long tableId, List<RowUpsert> rows, boolean isEmpty) {
    PostgresRowUpserts.write(handle, tableId, rows, isEmpty);
  }

  @Override
  public boolean hasOneWriter() {
    return false;
  }

  @Override
  public boolean canFoldAtOnce(Handle handle, long tableId) {
    String sql = "SELECT table_id FROM folds WHERE table_id = ? FOR UPDATE SKIP LOCKED";
    return handle.select(sql, tableId).mapTo(Long.class).findOne().isPresent();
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

  @Override
  public CellOrder.Sql column(Handle read, String alias) {
    return PostgresCells.column(alias);
  }

  @Override
  public Object comparable(BigDecimal number) {
    return number;
  }

  private <T> T inTransaction(Handle handle, String settings, Function<Handle, T> work) {
    try {
      return handle.inTransaction(
          transaction -> {
            transaction.execute(settings);
            return work.apply(transaction);
          });
    } catch (JdbiException failure) {
      throw watchdog.silence().<JdbiException>map(ConnectionException::new).orElse(failure);
    }
  }
}
