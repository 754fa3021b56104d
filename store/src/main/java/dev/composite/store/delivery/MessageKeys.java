package dev.composite.store.delivery;

import dev.composite.config.value.Keys;
import dev.composite.store.JobScope;
import dev.composite.store.StatementBatch;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Collectors;

/**
 * The message keys that may be live in one topic, or the places of another target, each with what
 * it stands for. A key is claimed before it is sent and released after it is removed, so a crash
 * never hides one.
 */
public record MessageKeys(JobScope job, String target) {
  private static final String OF_TARGET = " FROM message_keys WHERE table_id = ? AND target = ?";
  private static final String CLAIM =
      """
      INSERT INTO message_keys VALUES (?, ?, ?, ?, ?)
      ON CONFLICT (table_id, target, key_hash) DO UPDATE SET owner = excluded.owner
      """;

  /** Each message key with its owner. */
  public Map<String, String> all() {
    return select("", List.of());
  }

  /** The message keys of a page of owners, each with its owner. */
  public Map<String, String> ownedBy(Collection<String> owners) {
    return select(StatementBatch.among("owner", owners), owners);
  }

  /** Some of one owner's message keys; none only if it has none. */
  public List<String> pageOwnedBy(String owner) {
    return List.copyOf(
        select(" AND owner = ? LIMIT " + StatementBatch.SIZE, List.of(owner)).keySet());
  }

  public long countOwnedBy(String owner) {
    String sql = "SELECT count(*)" + OF_TARGET + " AND owner = ?";
    return job.select(sql, (row, context) -> row.getLong(1), target, owner).get(0);
  }

  /** Those of a page of message keys that are claimed, each with its owner. */
  public Map<String, String> ownersOf(Collection<String> keys) {
    List<String> hashes = keys.stream().map(Keys::published).toList();
    return select(StatementBatch.among("key_hash", hashes), hashes);
  }

  /** Those of a page of message keys that an owner has. */
  public Set<String> among(Collection<String> keys, String owner) {
    Map<String, String> owners = ownersOf(keys);
    owners.values().removeIf(other -> !other.equals(owner));
    return owners.keySet();
  }

  /** Some of the message keys of the owners that sort before one. */
  public List<String> pageOwnedBefore(String owner) {
    return List.copyOf(
        select(" AND owner < ? LIMIT " + StatementBatch.SIZE, List.of(owner)).keySet());
  }

  /** The owner that sorts last; empty if there is none. */
  public Optional<String> lastOwner() {
    return select(" ORDER BY owner DESC LIMIT 1", List.of()).values().stream().findFirst();
  }

  /** Gives each message key to its owner, taking it from any other. */
  public void claim(Map<String, String> owners) {
    forEach(
        owners.keySet(),
        CLAIM,
        (key, table) -> new Object[] {table, target, Keys.published(key), key, owners.get(key)});
  }

  public void claim(Collection<String> keys, String owner) {
    claim(keys.stream().distinct().collect(Collectors.toMap(key -> key, key -> owner)));
  }

  public void release(Collection<String> keys) {
    String sql = "DELETE" + OF_TARGET + " AND key_hash = ?";
    forEach(keys, sql, (key, table) -> new Object[] {table, target, Keys.published(key)});
  }

  public void releaseAll() {
    job.update(
        (handle, composite) -> handle.execute("DELETE" + OF_TARGET, composite.tableId(), target));
  }

  /** The function gives the statement's arguments, from a key and the table's id. */
  private void forEach(
      Collection<String> keys, String sql, BiFunction<String, Long, Object[]> row) {
    if (!keys.isEmpty()) {
      job.update(
          (handle, table) -> {
            try (StatementBatch batch = new StatementBatch(handle, sql)) {
              keys.forEach(key -> batch.add(row.apply(key, table.tableId())));
            }
          });
    }
  }

  private Map<String, String> select(String condition, Collection<String> arguments) {
    String sql = "SELECT message_key, owner" + OF_TARGET + condition;
    Object[] all = StatementBatch.arguments(arguments, target);
    return job
        .select(sql, (row, context) -> Map.entry(row.getString(1), row.getString(2)), all)
        .stream()
        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
  }
}
