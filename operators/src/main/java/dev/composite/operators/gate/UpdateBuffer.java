package dev.composite.operators.gate;

import static java.util.Objects.requireNonNull;

import dev.composite.config.value.Texts;
import dev.composite.operators.flow.Batch;
import dev.composite.operators.flow.Update;
import dev.composite.packed.Packed;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;

/**
 * The updates that a subtask of the gate has collected. They wait in their batches, which cost the
 * garbage collector little, and are netted by the sort that a segment needs anyway.
 */
public final class UpdateBuffer {
  /** Of an update's objects, while it is sorted. */
  private static final int OVERHEAD_BYTES = 150;

  private static final Comparator<Update> BY_KEY =
      (one, other) -> Texts.compareByCodePoint(one.key(), other.key());

  private final Queue<Packed> batches = new ArrayDeque<>();
  private long bytes;

  public void add(Batch updates) {
    batches.add(updates.records());
    bytes += updates.records().size() + (long) OVERHEAD_BYTES * updates.count();
  }

  /** About the most heap that it will take. */
  public long bytes() {
    return bytes;
  }

  /**
   * Empties it, and returns each channel's one update for each key, in the order of their bytes.
   */
  public Map<Update.Channel, List<Update>> drain() {
    Map<Update.Channel, List<Update>> byChannel = new EnumMap<>(Update.Channel.class);
    for (Update.Channel channel : Update.Channel.values()) {
      byChannel.put(channel, new ArrayList<>());
    }
    while (!batches.isEmpty()) {
      Update.FORMAT.forEach(
          batches.remove(), update -> requireNonNull(byChannel.get(update.channel())).add(update));
    }
    bytes = 0;
    byChannel.replaceAll((channel, updates) -> net(updates));
    return byChannel;
  }

  /** The sort is stable, so each key's updates stay in their order. */
  private static List<Update> net(List<Update> updates) {
    updates.sort(BY_KEY);
    List<Update> net = new ArrayList<>(updates.size());
    for (Update update : updates) {
      int last = net.size() - 1;
      if (last >= 0 && net.get(last).key().equals(update.key())) {
        net.set(last, net.get(last).then(update));
      } else {
        net.add(update);
      }
    }
    return net;
  }
}
