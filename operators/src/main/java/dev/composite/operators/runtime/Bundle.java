package dev.composite.operators.runtime;

import dev.composite.operators.codec.Codec;
import dev.composite.operators.flow.Batch;
import dev.composite.operators.state.KeyGroups;
import dev.composite.packed.Packed;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Changes waiting in memory, so that each key's state is unpacked and packed once. They wait in
 * their batches, which cost the garbage collector little. They are applied a key group at a time,
 * so that the group's state stays in the processor's cache.
 */
public final class Bundle<T> {
  /** Takes the changes to one key group. Each key's are in their order of arrival. */
  public interface GroupChanges<T> {
    void accept(int group, Map<String, List<T>> byKey);
  }

  private final Codec<T> codec;
  private final Function<T, String> keyOf;
  private final GroupChanges<T> apply;
  private final long capacityBytes;
  private final List<Waiting> byGroup =
      Stream.generate(Waiting::new).limit(KeyGroups.COUNT).toList();

  public Bundle(Codec<T> codec, Function<T, String> keyOf, GroupChanges<T> apply, Tuning tuning) {
    this.codec = codec;
    this.keyOf = keyOf;
    this.apply = apply;
    capacityBytes = tuning.bundleBytes();
  }

  /** Applies the batch's key group, if that is now full. */
  public void add(Batch batch) {
    Waiting group = byGroup.get(batch.address());
    group.batches.add(batch.records());
    group.bytes += batch.records().size();
    group.changes += batch.count();
    if (group.bytes >= capacityBytes) {
      drain(batch.address());
    }
  }

  /** Applies all that waits. */
  public void drain() {
    IntStream.range(0, byGroup.size()).forEach(this::drain);
  }

  private void drain(int address) {
    Waiting group = byGroup.get(address);
    if (group.batches.isEmpty()) {
      return;
    }
    Map<String, List<T>> byKey = new LinkedHashMap<>(2 * group.changes);
    for (Packed records : group.batches) {
      codec.forEach(
          records,
          change ->
              byKey.computeIfAbsent(keyOf.apply(change), key -> new ArrayList<>(2)).add(change));
    }
    group.batches.clear();
    group.bytes = 0;
    group.changes = 0;
    apply.accept(address, byKey);
  }

  private static final class Waiting {
    final List<Packed> batches = new ArrayList<>();
    long bytes;
    int changes;
  }
}
