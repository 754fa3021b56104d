package dev.composite.operators.state;

import static java.util.Objects.requireNonNullElse;

import dev.composite.operators.codec.AppendOnlyMap;
import dev.composite.packed.Packed;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.flink.api.common.state.MapState;
import org.jspecify.annotations.Nullable;

/**
 * The entries of one key group. Recent ones are in an {@link AppendOnlyMap} on the heap, which a
 * checkpoint logs in one write. They get RocksDB entries of their own only when the heap is needed,
 * and until that first happens, nothing is looked for there.
 */
final class GroupCache {
  /**
   * The log has a value under this number once any entry has spilled. Its slices count from zero.
   */
  private static final int SPILL_MARK = -1;

  /** RocksDB's own order, in which it takes them fastest. */
  private static final Comparator<Packed> STORED_ORDER =
      Comparator.comparingInt(Packed::size).thenComparing(Comparator.naturalOrder());

  private final MapState<Packed, Packed> spilled;
  private final MapState<Integer, Packed> log;
  private final Runnable selectGroup;
  private AppendOnlyMap recent;
  private boolean hasSpilled;
  private boolean hasChanged;
  private int slices;

  /** Reads the log back. The states are those of this group once it has been selected. */
  GroupCache(MapState<Packed, Packed> spilled, MapState<Integer, Packed> log, Runnable selectGroup)
      throws Exception {
    this.spilled = spilled;
    this.log = log;
    this.selectGroup = selectGroup;
    selectGroup.run();
    hasSpilled = log.contains(SPILL_MARK);
    recent = new AppendOnlyMap(hasSpilled);
    for (Packed slice = log.get(0); slice != null; slice = log.get(++slices)) {
      recent.replay(slice);
    }
  }

  @Nullable Packed get(Packed key) throws Exception {
    Packed value = recent.get(key);
    if (value == null && hasSpilled) {
      selectGroup.run();
      return spilled.get(key);
    }
    return AppendOnlyMap.REMOVED.equals(value) ? null : value;
  }

  void prefetch(List<Packed> keys) {
    recent.prefetch(keys);
  }

  /** Null removes the entry. */
  void put(Packed key, @Nullable Packed value) {
    recent.put(key, requireNonNullElse(value, AppendOnlyMap.REMOVED));
    hasChanged = true;
  }

  long footprint() {
    return recent.footprint();
  }

  boolean hasSpilled() {
    return hasSpilled;
  }

  /** They take a 120th of the memory that all keys would. */
  Set<Packed> keys() throws Exception {
    Set<Packed> keys = new LinkedHashSet<>();
    if (hasSpilled) {
      selectGroup.run();
      spilled.keys().forEach(keys::add);
    }
    recent.forEach(
        (key, value) -> {
          if (value.equals(AppendOnlyMap.REMOVED)) {
            keys.remove(key);
          } else {
            keys.add(key);
          }
        });
    return keys;
  }

  /** Makes what is on the heap part of the next checkpoint. */
  void logChanges() throws Exception {
    if (hasChanged) {
      selectGroup.run();
      if (recent.startsOver()) {
        clearLog();
      }
      log.put(slices++, recent.takeSlice());
      hasChanged = false;
    }
  }

  /** Frees the heap. */
  void spill() throws Exception {
    selectGroup.run();
    Map<Packed, Packed> values = new TreeMap<>(STORED_ORDER);
    List<Packed> removed = new ArrayList<>();
    recent.forEach(
        (key, value) -> {
          if (value.equals(AppendOnlyMap.REMOVED)) {
            removed.add(key);
          } else {
            values.put(key, value);
          }
        });
    spilled.putAll(values);
    for (Packed key : removed) {
      spilled.remove(key);
    }
    clearLog();
    log.put(SPILL_MARK, Packed.EMPTY);
    recent = new AppendOnlyMap(/* keepsRemovals= */ true);
    hasSpilled = true;
    hasChanged = false;
  }

  void clear() {
    selectGroup.run();
    spilled.clear();
    log.clear();
    recent = new AppendOnlyMap(/* keepsRemovals= */ false);
    hasSpilled = false;
    hasChanged = false;
    slices = 0;
  }

  private void clearLog() throws Exception {
    while (slices > 0) {
      log.remove(--slices);
    }
  }
}
