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
  private final Map<String, List<T>> changes = new HashMap<>();
  private long bytes;

  public Bundle(long capacityBytes) {
    this.capacityBytes = capacityBytes;
  }

  public void add(String key, T change, int changeBytes) {
    changes.computeIfAbsent(key, unused -> new ArrayList<>(2)).add(change);
    bytes += OVERHEAD_BYTES + key.length() + changeBytes;
  }

  public boolean isFull() {
    return bytes >= capacityBytes;
  }

  /** Hands over each key's changes in their order of arrival. RocksDB is faster in key order. */
  public void drain(BiConsumer<String, List<T>> apply) {
    List<Map.Entry<String, List<T>>> sorted = new ArrayList<>(changes.entrySet());
    sorted.sort(Map.Entry.comparingByKey());
    sorted.forEach(entry -> apply.accept(entry.getKey(), entry.getValue()));
    changes.clear();
    bytes = 0;
  }
}
