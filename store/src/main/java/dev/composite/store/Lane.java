package dev.composite.store;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/**
 * The changes to a table's rows, or to its findings, that wait for their window to be complete.
 * They wait in memory, and are staged in the store when there are many or a checkpoint needs them
 * safe.
 *
 * @param <T> a row or a finding; an empty {@code Optional} is a removal
 */
final class Lane<T> {
  /** How a lane's items are stored: in which table, by which key, and as what text while staged. */
  record Shape<T>(
      String name,
      String liveItems,
      String keyColumn,
      Function<T, String> encode,
      Function<String, T> decode) {}

  private static final String STAGE =
      """
      INSERT INTO staged_changes (table_id, lane, item_key, cut, content) VALUES <rows>
      ON CONFLICT (table_id, lane, item_key, cut) DO UPDATE SET content = excluded.content
      """;
  private static final String LATEST_STAGED =
      """
      SELECT item_key, content FROM staged_changes AS staged
      WHERE table_id = :table AND lane = :lane AND item_key > :after
        AND cut = (SELECT max(cut) FROM staged_changes
                   WHERE table_id = :table AND lane = :lane AND item_key = staged.item_key AND cut <= :cut)
      ORDER BY item_key LIMIT :limit
      """;
  private static final String STORED_BUT_NOT_STAGED =
      """
      SELECT <key> AS item_key, NULL AS content FROM <live> AND table_id = :table AND <key> > :after
        AND NOT EXISTS (SELECT 1 FROM staged_changes
                        WHERE table_id = :table AND lane = :lane AND item_key = <key> AND cut <= :cut)
      ORDER BY <key> LIMIT :limit
      """;

  private static final String FOLD =
      """
      DELETE FROM staged_changes WHERE table_id = :table AND lane = :lane AND cut < :cut
        AND EXISTS (SELECT 1 FROM staged_changes AS later
          WHERE later.table_id = :table AND later.lane = :lane AND later.item_key = staged_changes.item_key
            AND later.cut > staged_changes.cut AND later.cut <= :cut)
      """;
  private static final String LEFT_OUT_OF_WHOLE =
      """
      SELECT <key> AS item_key FROM <live> AND table_id = :table
        AND NOT EXISTS (SELECT 1 FROM staged_changes WHERE table_id = :table AND lane = :lane
          AND item_key = <key> AND cut <= :cut AND content IS NOT NULL)
      """;
  private static final String STAGED_REMOVALS =
      """
      SELECT item_key FROM staged_changes
      WHERE table_id = :table AND lane = :lane AND cut <= :cut AND content IS NULL
        AND EXISTS (SELECT 1 FROM <live> AND table_id = :table AND <key> = item_key)
      """;

  private final Shape<T> shape;
  private final long tableId;
  private final NavigableMap<Long, Map<String, Optional<T>>> inMemory = new TreeMap<>();

  private boolean mayHaveStaged;

  /** An earlier attempt may have left some staged. */
  Lane(Shape<T> shape, long tableId, boolean mayHaveStaged) {
    this.mayHaveStaged = mayHaveStaged;
    this.shape = shape;
    this.tableId = tableId;
  }

  /** The last cut of which an earlier attempt has staged anything, in any lane; else zero. */
  static long lastStagedCut(Handle handle, long tableId) {
    return handle
        .select("SELECT coalesce(max(cut), 0) FROM staged_changes WHERE table_id = ?", tableId)
        .mapTo(Long.class)
        .one();
  }

  void put(long cut, String key, @Nullable T item) {
    inMemory.computeIfAbsent(cut, unused -> new HashMap<>()).put(key, Optional.ofNullable(item));
  }

  boolean hasAnyInMemory() {
    return !inMemory.isEmpty();
  }

  void stage(Handle handle) {
    try (Inserts batch = new Inserts(handle, STAGE)) {
      inMemory.forEach(
          (cut, items) ->
              inKeyOrder(items)
                  .forEach(
                      item ->
                          batch.add(
                              tableId,
                              shape.name(),
                              item.getKey(),
                              cut,
                              item.getValue().map(shape.encode()).orElse(null))));
    }
    mayHaveStaged |= hasAnyInMemory();
    inMemory.clear();
  }

  /**
   * Hands over each key's latest change up to a cut, a batch at a time, and forgets them.
   *
   * @param whole whether they are all that there is, so that whatever else is stored is removed
   */
  void drain(Handle handle, long cut, boolean whole, Consumer<Map<String, Optional<T>>> apply) {
    boolean replaces = whole && hasStoredItems(handle);
    if (!replaces && !mayHaveStaged) {
      drainMemory(cut, apply);
      return;
    }
    stage(handle);
    if (replaces) {
      drainQuery(handle, complete(STORED_BUT_NOT_STAGED), cut, apply);
    }
    drainQuery(handle, LATEST_STAGED, cut, apply);
    handle.execute(
        "DELETE FROM staged_changes WHERE table_id = ? AND lane = ? AND cut <= ?",
        tableId,
        shape.name(),
        cut);
    mayHaveStaged =
        handle
            .select(
                "SELECT 1 FROM staged_changes WHERE table_id = ? AND lane = ? LIMIT 1",
                tableId,
                shape.name())
            .mapTo(Integer.class)
            .findOne()
            .isPresent();
  }

  /** No more stored items than this would be removed. It asks nothing of the store. */
  long mostRemovals() {
    return mayHaveStaged
        ? Long.MAX_VALUE
        : inMemory.values().stream()
            .flatMap(items -> items.values().stream())
            .filter(Optional::isEmpty)
            .count();
  }

  /**
   * The stored items that a drain would remove. What waits is staged and folded by key, so it can
   * go on waiting.
   */
  long countRemovals(Handle handle, long cut, boolean whole) {
    stage(handle);
    handle.createUpdate(FOLD).bindMap(upTo(cut)).execute();
    return handle
        .createQuery("SELECT count(*) FROM (" + removals(whole) + ") AS removals")
        .bindMap(upTo(cut))
        .mapTo(Long.class)
        .one();
  }

  /** The first keys of those that were just counted. */
  List<String> firstRemovals(Handle handle, long cut, boolean whole, int limit) {
    return handle
        .createQuery(removals(whole) + " ORDER BY item_key LIMIT " + limit)
        .bindMap(upTo(cut))
        .mapTo(String.class)
        .list();
  }

  private boolean hasStoredItems(Handle handle) {
    return handle
        .select(complete("SELECT 1 FROM <live> AND table_id = ? LIMIT 1"), tableId)
        .mapTo(Integer.class)
        .findOne()
        .isPresent();
  }

  private String removals(boolean whole) {
    return complete(whole ? LEFT_OUT_OF_WHOLE : STAGED_REMOVALS);
  }

  private String complete(String sql) {
    return sql.replace("<key>", shape.keyColumn()).replace("<live>", shape.liveItems());
  }

  private Map<String, Object> upTo(long cut) {
    return Map.of("table", tableId, "lane", shape.name(), "cut", cut);
  }

  private void drainMemory(long cut, Consumer<Map<String, Optional<T>>> apply) {
    Map<String, Optional<T>> latest =
        inMemory.headMap(cut, true).values().stream()
            .reduce(
                (earlier, later) -> {
                  earlier.putAll(later);
                  return earlier;
                })
            .orElse(Map.of());
    inMemory.headMap(cut, true).clear();
    List<Map.Entry<String, Optional<T>>> sorted = inKeyOrder(latest);
    for (int start = 0; start < sorted.size(); start += Batch.SIZE) {
      Map<String, Optional<T>> batch = new LinkedHashMap<>();
      sorted
          .subList(start, Math.min(sorted.size(), start + Batch.SIZE))
          .forEach(item -> batch.put(item.getKey(), item.getValue()));
      apply.accept(batch);
    }
  }

  /** Indexes are written fastest in their own order. */
  private List<Map.Entry<String, Optional<T>>> inKeyOrder(Map<String, Optional<T>> items) {
    return items.entrySet().stream().sorted(Map.Entry.comparingByKey()).toList();
  }

  private void drainQuery(
      Handle handle, String sql, long cut, Consumer<Map<String, Optional<T>>> apply) {
    String after = "";
    while (true) {
      Map<String, Optional<T>> batch = new LinkedHashMap<>();
      List<Map.Entry<String, Optional<String>>> page =
          handle
              .createQuery(sql)
              .bindMap(upTo(cut))
              .bind("after", after)
              .bind("limit", Batch.SIZE)
              .map(
                  (row, context) ->
                      Map.entry(row.getString(1), Optional.ofNullable(row.getString(2))))
              .list();
      if (page.isEmpty()) {
        return;
      }
      page.forEach(staged -> batch.put(staged.getKey(), staged.getValue().map(shape.decode())));
      after = page.get(page.size() - 1).getKey();
      apply.accept(batch);
    }
  }
}
