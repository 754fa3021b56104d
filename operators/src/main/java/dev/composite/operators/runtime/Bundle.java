package dev.composite.operators.runtime;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;

/** Changes waiting in memory, by key, so that each key's state is unpacked and packed once. */
public final class Bundle<T> {
  /** Roughly what the objects around a change's bytes take. */
  private static final int OVERHEAD_BYTES = 200;

  private final long capacityBytes;
  private final Map<String, List<T>> changes = new LinkedHashMap<>();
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

  /** Hands over each key's changes, in their order of arrival. */
  public void drain(BiConsumer<String, List<T>> apply) {
    changes.forEach(apply);
    changes.clear();
    bytes = 0;
  }
}
