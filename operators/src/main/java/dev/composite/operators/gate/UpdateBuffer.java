package dev.composite.operators.gate;

import dev.composite.operators.flow.Batch;
import dev.composite.operators.flow.Update;
import dev.composite.packed.Unpacker;
import java.util.EnumMap;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The updates that a subtask of the gate has collected. They wait in their batches, which cost the
 * garbage collector little, and are netted by the sort that a segment needs anyway.
 */
public final class UpdateBuffer {
  /** Of an update's place, while it is sorted. */
  private static final int OVERHEAD_BYTES = 40;

  private final Map<Update.Channel, PackedTexts> keys = new EnumMap<>(Update.Channel.class);
  private long bytes;

  public void add(Batch updates) {
    for (Unpacker records = updates.records().unpack(); records.hasMore(); ) {
      Update.Channel channel = Update.FORMAT.readChannel(records);
      keys.computeIfAbsent(channel, first -> new PackedTexts())
          .add(updates.records(), records.position());
      Update.FORMAT.skipAfterChannel(records);
    }
    bytes += updates.records().size() + (long) OVERHEAD_BYTES * updates.count();
  }

  /** About the most heap that it will take. */
  public long bytes() {
    return bytes;
  }

  /**
   * Empties it, and returns each channel's one update for each key, in the order of their bytes.
   */
  public Map<Update.Channel, Stream<Update>> drain() {
    Map<Update.Channel, Stream<Update>> byChannel = new EnumMap<>(Update.Channel.class);
    for (Update.Channel channel : Update.Channel.values()) {
      byChannel.put(
          channel,
          keys.getOrDefault(channel, new PackedTexts())
              .inOrder(record -> Update.FORMAT.readAfter(channel, record), Update::then));
    }
    keys.clear();
    bytes = 0;
    return byChannel;
  }
}
