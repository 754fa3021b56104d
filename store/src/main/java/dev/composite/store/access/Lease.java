package dev.composite.store.access;

import dev.composite.config.value.Keys;
import dev.composite.store.Store;
import dev.composite.store.StoreAddress;
import java.util.Optional;
import org.jdbi.v3.core.Handle;

/**
 * The right to work on one composite of a store on a server. It is an advisory lock, so it ends
 * with its process however that ends. While the server restarts, another process may take it; the
 * fence then stops the first from writing.
 */
public final class Lease implements AutoCloseable {
  private static final int HEX_DIGITS = 7;
  private static final String COUNT_LOCKS =
      """
      SELECT count(*) FROM pg_locks
      WHERE locktype = 'advisory' AND objsubid = 2 AND granted
        AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
        AND CAST(classid AS bigint) = ? AND CAST(objid AS bigint) / 2 = ?
      """;

  /** The lock's session is idle for as long as a build takes. An old server has no such limit. */
  private static final String OUTLAST_IDLENESS =
      "SELECT set_config(name, '0', false) FROM pg_settings WHERE name = 'idle_session_timeout'";

  /** A build holds one lock, and a running job a second as well. */
  public enum LeaseUse {
    BUILD,
    RUN
  }

  private final Store store;
  private final int high;
  private final int low;

  /** Opens a connection of its own, and takes nothing yet. */
  public Lease(StoreAddress address, String id) {
    store = Store.open(address);
    String schema =
        store.read(handle -> handle.select("SELECT current_schema()").mapTo(String.class).one());
    String hash = Keys.sha256(schema + "/" + address.tenant() + "/" + id);
    high = Integer.parseInt(hash, 0, HEX_DIGITS, 16);
    low = Integer.parseInt(hash, HEX_DIGITS, 2 * HEX_DIGITS, 16);
  }

  /** Takes the lease, or takes it again after a lost connection. Returns whether it is ours. */
  public boolean take(LeaseUse purpose) {
    return store.read(
        handle ->
            count(handle, " AND pid = pg_backend_pid()") > 0
                || (lock(handle, 2 * low)
                    && (purpose == LeaseUse.BUILD || lock(handle, 2 * low + 1))));
  }

  public Optional<LeaseUse> holder() {
    int locks = store.read(handle -> count(handle, ""));
    return locks == 0 ? Optional.empty() : Optional.of(locks == 1 ? LeaseUse.BUILD : LeaseUse.RUN);
  }

  @Override
  public void close() {
    store.close();
  }

  private boolean lock(Handle handle, int second) {
    handle.select(OUTLAST_IDLENESS).mapTo(String.class).list();
    String sql = "SELECT pg_try_advisory_lock(?, ?)";
    return handle.select(sql, high, second).mapTo(Boolean.class).one();
  }

  private int count(Handle handle, String condition) {
    return handle.select(COUNT_LOCKS + condition, high, low).mapTo(Integer.class).one();
  }
}
