package dev.composite.store.sources;

import static java.util.Objects.requireNonNull;

import dev.composite.store.JobScope;
import dev.composite.store.Store;
import java.util.Map;
import java.util.UUID;

/**
 * The name under which a composite follows each connection's log. It is on record before anything
 * has that name.
 */
public record FollowedLogs(Store store, String id) {
  private static final int ID_CHARACTERS = 36;
  private static final int RANDOM_DIGITS = 8;

  /**
   * The same name at each call. No other store's composite has it. It throws if the job has been
   * replaced.
   */
  public static String claim(JobScope job, String connection) {
    String readable =
        job.id().substring(0, Math.min(job.id().length(), ID_CHARACTERS)).replace('-', '_');
    String name =
        "composite_" + readable + "_" + UUID.randomUUID().toString().substring(0, RANDOM_DIGITS);
    String sql = "INSERT INTO followed_logs VALUES (?, ?, ?, '') ON CONFLICT DO NOTHING";
    job.update((handle, table) -> handle.execute(sql, table.tableId(), connection, name));
    return requireNonNull(new FollowedLogs(job.store(), job.id()).all().get(connection));
  }

  /** Records where a claimed connection leads, as a hash. */
  public static void locate(JobScope job, String connection, String address) {
    String sql = "UPDATE followed_logs SET address = ? WHERE table_id = ? AND connection_name = ?";
    job.update((handle, table) -> handle.execute(sql, address, table.tableId(), connection));
  }

  /** Whether the connection is on record with another address. */
  public boolean ledElsewhere(String connection, String address) {
    String known = byConnection("address").getOrDefault(connection, "");
    return !known.isEmpty() && !known.equals(address);
  }

  /** Each name, by its connection. */
  public Map<String, String> all() {
    return byConnection("slot_name");
  }

  public void forget(String connection) {
    String sql = "DELETE FROM followed_logs WHERE table_id = ? AND connection_name = ?";
    store.update(id, (handle, table) -> handle.execute(sql, table.tableId(), connection));
  }

  private Map<String, String> byConnection(String column) {
    String sql = "SELECT connection_name, " + column + " FROM followed_logs WHERE table_id = ?";
    return store
        .read(id, (handle, table) -> KeptRecords.pairs(handle.select(sql, table.tableId())))
        .orElse(Map.of());
  }
}
