package dev.composite.operators.runtime;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;

/** Changes waiting in memory, by key, so that each key costs one read and one write of state. */
public final class Bundle<T> {
  /** Roughly what the objects around a change's bytes take. */
  private static final int OVERHEAD_BYTES = 200;

  private final long capacityBytes;

  /**
   * One map for each key group. RocksDB orders keys by group first, and is faster in its own order.
   */
  private final List<Map<String, List<T>>> groups = new ArrayList<>();

  private long bytes;

  public Bundle(long capacityBytes) {
    this.capacityBytes = capacityBytes;
    for (int group = 0; group < KeyGroups.COUNT; group++) {
      groups.add(new HashMap<>());
    }
  }

  public void add(String key, T change, int changeBytes) {
    groups.get(KeyGroups.of(key)).computeIfAbsent(key, unused -> new ArrayList<>(2)).add(change);
    bytes += OVERHEAD_BYTES + key.length() + changeBytes;
  }

  public boolean isFull() {
    return bytes >= capacityBytes;
  }

  /** Hands over each key's changes, in their order of arrival. */
  public void drain(BiConsumer<String, List<T>> apply) {
    for (Map<String, List<T>> group : groups) {
      List<Map.Entry<String, List<T>>> sorted = new ArrayList<>(group.entrySet());
      sorted.sort(Map.Entry.comparingByKey());
      sorted.forEach(entry -> apply.accept(entry.getKey(), entry.getValue()));
      group.clear();
    }
    bytes = 0;
  }
}
