package dev.composite.store.rows;

import dev.composite.store.Backend;
import dev.composite.store.Inserts;
import dev.composite.store.LongTexts;
import dev.composite.store.StatementBatch;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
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
 * @param <T> a row or a finding
 */
public final class StagedChanges<T> {
  /**
   * How a channel's items are stored: in which table, by which key, and as what text while staged.
   */
  record StagedForm<T>(
      String name,
      String liveItems,
      String keyColumn,
      Function<T, String> encode,
      Function<String, T> decode) {}

  /** A null item is a removal. */
  public record StagedItem<T>(String key, @Nullable T item) {}

  /** A query for some items' keys, as {@code item_key}. Its arguments include {@code table}. */
  public record KeyQuery(String sql, Map<String, Object> arguments) {}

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
  private static final String FORGET =
      """
      DELETE FROM staged_changes
      WHERE table_id = :table AND lane = :lane AND item_key BETWEEN :first AND :last AND cut <= :cut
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

  private final StagedForm<T> shape;
  private final Backend backend;
  private final long tableId;
  private final NavigableMap<Long, Map<String, StagedItem<T>>> inMemory = new TreeMap<>();

  private boolean mayHaveStaged;

  /** An earlier attempt may have left some staged. */
  public StagedChanges(StagedForm<T> shape, Backend backend, long tableId, boolean mayHaveStaged) {
    this.mayHaveStaged = mayHaveStaged;
    this.shape = shape;
    this.backend = backend;
    this.tableId = tableId;
  }

  /** The last cut of which an earlier attempt has staged anything, in any channel; else zero. */
  public static long lastStagedCut(Handle handle, long tableId) {
    return handle
        .select("SELECT coalesce(max(cut), 0) FROM staged_changes WHERE table_id = ?", tableId)
        .mapTo(Long.class)
        .one();
  }

  public void put(long cut, String key, @Nullable T item) {
    inMemory.computeIfAbsent(cut, unused -> new HashMap<>()).put(key, new StagedItem<>(key, item));
  }

  public boolean hasAnyInMemory() {
    return !inMemory.isEmpty();
  }

  public void stage(Handle handle) {
    try (Inserts batch = new Inserts(handle, STAGE)) {
      for (Map.Entry<Long, Map<String, StagedItem<T>>> cut : inMemory.entrySet()) {
        for (StagedItem<T> change : inKeyOrder(cut.getValue())) {
          T item = change.item();
          Object encoded = item == null ? null : backend.compact(shape.encode().apply(item));
          batch.add(tableId, shape.name(), change.key(), cut.getKey(), encoded);
        }
      }
    }
    mayHaveStaged |= hasAnyInMemory();
    inMemory.clear();
  }

  /**
   * Hands over each key's latest change up to a cut, and forgets them. What was staged comes a page
   * at a time.
   *
   * @param whole whether they are all that there is, so that whatever else is stored is removed
   */
  public void drain(Handle handle, long cut, boolean whole, Consumer<List<StagedItem<T>>> apply) {
    boolean replaces = whole && hasStoredItems(handle);
    if (!replaces && !mayHaveStaged) {
      drainMemory(cut, apply);
      return;
    }
    stage(handle);
    if (replaces) {
      drainQuery(handle, complete(STORED_BUT_NOT_STAGED), cut, apply);
    }
    // Each page is forgotten at once, so that in a file the rows take the room that it had.
    drainQuery(handle, LATEST_STAGED, cut, page -> apply.accept(forget(handle, cut, page)));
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
  public long mostRemovals() {
    return mayHaveStaged
        ? Long.MAX_VALUE
        : inMemory.values().stream()
            .flatMap(items -> items.values().stream())
            .filter(change -> change.item() == null)
            .count();
  }

  /**
   * The stored items that a drain would remove. What waits is staged and folded by key, so it can
   * go on waiting.
   */
  public long countRemovals(Handle handle, long cut, boolean whole) {
    stage(handle);
    handle.createUpdate(FOLD).bindMap(upTo(cut)).execute();
    return handle
        .createQuery("SELECT count(*) FROM (" + removals(whole) + ") AS removals")
        .bindMap(upTo(cut))
        .mapTo(Long.class)
        .one();
  }

  /** The first keys of those that were just counted. */
  public List<String> firstRemovals(Handle handle, long cut, boolean whole, int limit) {
    return handle
        .createQuery(removals(whole) + " ORDER BY item_key LIMIT " + limit)
        .bindMap(upTo(cut))
        .mapTo(String.class)
        .list();
  }

  /** The keys of those that were just counted. */
  public KeyQuery removalKeys(long cut, boolean whole) {
    return new KeyQuery(removals(whole), upTo(cut));
  }

  /** The first page of what was just staged. */
  public List<StagedItem<T>> firstChanges(Handle handle, long cut) {
    return page(handle, LATEST_STAGED, cut, "");
  }

  private List<StagedItem<T>> forget(Handle handle, long cut, List<StagedItem<T>> page) {
    handle
        .createUpdate(FORGET)
        .bindMap(upTo(cut))
        .bind("first", page.get(0).key())
        .bind("last", page.get(page.size() - 1).key())
        .execute();
    return page;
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

  private void drainMemory(long cut, Consumer<List<StagedItem<T>>> apply) {
    Map<String, StagedItem<T>> latest =
        inMemory.headMap(cut, true).values().stream()
            .reduce(
                (earlier, later) -> {
                  earlier.putAll(later);
                  return earlier;
                })
            .orElse(Map.of());
    inMemory.headMap(cut, true).clear();
    if (!latest.isEmpty()) {
      apply.accept(inKeyOrder(latest));
    }
  }

  /** Indexes are written fastest in their own order. */
  private List<StagedItem<T>> inKeyOrder(Map<String, StagedItem<T>> changes) {
    return changes.values().stream().sorted(Comparator.comparing(StagedItem::key)).toList();
  }

  private void drainQuery(
      Handle handle, String sql, long cut, Consumer<List<StagedItem<T>>> apply) {
    String after = "";
    while (true) {
      List<StagedItem<T>> page = page(handle, sql, cut, after);
      if (page.isEmpty()) {
        return;
      }
      after = page.get(page.size() - 1).key();
      apply.accept(page);
    }
  }

  private List<StagedItem<T>> page(Handle handle, String sql, long cut, String after) {
    return handle
        .createQuery(sql)
        .bindMap(upTo(cut))
        .bind("after", after)
        .bind("limit", StatementBatch.SIZE)
        .map((row, context) -> decode(row.getString(1), LongTexts.read(row, 2)))
        .list();
  }

  private StagedItem<T> decode(String key, @Nullable String staged) {
    return new StagedItem<>(key, staged == null ? null : shape.decode().apply(staged));
  }
}
