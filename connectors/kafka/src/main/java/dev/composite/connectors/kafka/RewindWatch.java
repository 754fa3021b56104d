package dev.composite.connectors.kafka;

import dev.composite.config.connection.ConnectionException;
import dev.composite.operators.codec.PackedCodec;
import dev.composite.packed.Packed;
import dev.composite.packed.Packer;
import dev.composite.packed.Unpacker;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.state.OperatorStateStore;

/**
 * Notices that a source topic has gone back, as after a restore, so that it no longer has records
 * that were read. The brokers are asked only when there is a doubt: after a restart or an outage,
 * and when an offset falls.
 */
final class RewindWatch {
  private final TopicOrigin origin;
  private final ListState<Packed> state;

  /** By partition, the last record read. Those of all readers are restored to each. */
  private final Map<Integer, Landmark> read = new HashMap<>();

  private final Map<Integer, Landmark> doubted = new HashMap<>();
  private final Map<Integer, Long> ends = new HashMap<>();

  /** A doubt is settled at once, but for the next look if the brokers did not answer. */
  private boolean mayAsk;

  RewindWatch(TopicOrigin origin, OperatorStateStore store) throws Exception {
    this.origin = origin;
    state = store.getUnionListState(new ListStateDescriptor<>("landmarks", PackedCodec.SERIALIZER));
    for (Packed packed : state.get()) {
      Unpacker unpacker = packed.unpack();
      read.merge(
          unpacker.readInt(),
          new Landmark(unpacker.readLong(), unpacker.readLong()),
          (one, other) -> one.offset() > other.offset() ? one : other);
    }
    doubted.putAll(read);
  }

  /** Returns whether the topic has gone back. */
  boolean see(TopicEvent event) {
    if (event instanceof TopicEvent.Message message) {
      Landmark before =
          read.put(message.partition(), new Landmark(message.offset(), message.timestamp()));
      if (before != null && before.offset() >= message.offset()) {
        doubted.putIfAbsent(message.partition(), before);
      }
    } else if (event instanceof TopicEvent.Look look) {
      look(look);
      mayAsk = true;
    } else if (event instanceof TopicEvent.Standing now && !now.problem().isEmpty()) {
      read.forEach(doubted::putIfAbsent);
      mayAsk = false;
    }
    return mayAsk && !doubted.isEmpty() && settleDoubts();
  }

  /** A doubt outlasts a restart. Each reader keeps its own partitions, once it knows them. */
  void snapshot() throws Exception {
    Map<Integer, Landmark> kept = new HashMap<>(read);
    kept.putAll(doubted);
    if (!ends.isEmpty()) {
      kept.keySet().retainAll(ends.keySet());
    }

    List<Packed> landmarks = new ArrayList<>();
    kept.forEach(
        (partition, landmark) -> {
          Packer packer = new Packer();
          packer.writeLong(partition);
          packer.writeLong(landmark.offset());
          packer.writeLong(landmark.timestamp());
          landmarks.add(packer.pack());
        });
    state.update(landmarks);
  }

  private void look(TopicEvent.Look look) {
    Long endBefore = ends.put(look.partition(), look.end());
    if (look.end() < (endBefore == null ? look.position() : endBefore)) {
      // State from before there were landmarks has only the position.
      Landmark passed = new Landmark(look.position() - 1, Landmark.UNKNOWN_TIME);
      doubted.putIfAbsent(look.partition(), read.getOrDefault(look.partition(), passed));
    }
  }

  private boolean settleDoubts() {
    try (Broker broker = new Broker(origin.connection(), origin.topic())) {
      if (Landmark.isAnyUndone(broker, doubted)) {
        return true;
      }
      doubted.clear();
      return false;
    } catch (ConnectionException unreachable) {
      mayAsk = false;
      return false;
    }
  }
}
