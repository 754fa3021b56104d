package dev.composite.job.stream;

import dev.composite.config.connection.ConnectionException;
import dev.composite.operators.codec.PackedCodec;
import dev.composite.packed.Packed;
import dev.composite.packed.Packer;
import dev.composite.packed.Unpacker;
import dev.composite.spi.flink.OffsetAndTime;
import dev.composite.spi.flink.StreamEvent;
import dev.composite.spi.flink.StreamEvent.KeyedMessage;
import dev.composite.spi.flink.StreamEvent.PartitionStatus;
import dev.composite.spi.flink.StreamEvent.ReaderStatus;
import dev.composite.spi.flink.StreamSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.state.OperatorStateStore;

/**
 * Notices that a stream has gone back, as after a restore, so that it no longer has records that
 * were read. The brokers are asked only when there is a doubt: after a restart or an outage, and
 * when an offset falls.
 */
final class RewindWatch {
  private final StreamSource stream;
  private final ListState<Packed> state;

  /** By partition, the last record read. Those of all readers are restored to each. */
  private final Map<Integer, OffsetAndTime> read = new HashMap<>();

  private final Map<Integer, OffsetAndTime> doubted = new HashMap<>();
  private final Map<Integer, Long> ends = new HashMap<>();

  /** A doubt is settled at once. If the brokers did not answer, it waits for the next status. */
  private boolean mayAsk;

  RewindWatch(StreamSource stream, OperatorStateStore store) throws Exception {
    this.stream = stream;
    state = store.getUnionListState(new ListStateDescriptor<>("landmarks", PackedCodec.SERIALIZER));
    for (Packed packed : state.get()) {
      Unpacker unpacker = packed.unpack();
      read.merge(
          unpacker.readInt(),
          new OffsetAndTime(unpacker.readLong(), unpacker.readLong()),
          (one, other) -> one.offset() > other.offset() ? one : other);
    }
    doubted.putAll(read);
  }

  /** Returns whether the stream has gone back. */
  boolean see(StreamEvent event) {
    if (event instanceof KeyedMessage message) {
      OffsetAndTime before =
          read.put(message.partition(), new OffsetAndTime(message.offset(), message.timestamp()));
      if (before != null && before.offset() >= message.offset()) {
        doubted.putIfAbsent(message.partition(), before);
      }
    } else if (event instanceof PartitionStatus status) {
      doubtIfShorter(status);
      mayAsk = true;
    } else if (event instanceof ReaderStatus now && !now.problem().isEmpty()) {
      read.forEach(doubted::putIfAbsent);
      mayAsk = false;
    }
    return mayAsk && !doubted.isEmpty() && settleDoubts();
  }

  /** A doubt outlasts a restart. Each reader keeps its own partitions, once it knows them. */
  void snapshot() throws Exception {
    Map<Integer, OffsetAndTime> kept = new HashMap<>(read);
    kept.putAll(doubted);
    if (!ends.isEmpty()) {
      kept.keySet().retainAll(ends.keySet());
    }

    List<Packed> entries = new ArrayList<>();
    kept.forEach(
        (partition, last) -> {
          Packer packer = new Packer();
          packer.writeLong(partition);
          packer.writeLong(last.offset());
          packer.writeLong(last.timestamp());
          entries.add(packer.pack());
        });
    state.update(entries);
  }

  private void doubtIfShorter(PartitionStatus status) {
    Long endBefore = ends.put(status.partition(), status.end());
    if (status.end() < (endBefore == null ? status.position() : endBefore)) {
      // The state of earlier releases has only the position.
      OffsetAndTime passed = new OffsetAndTime(status.position() - 1, OffsetAndTime.UNKNOWN_TIME);
      doubted.putIfAbsent(status.partition(), read.getOrDefault(status.partition(), passed));
    }
  }

  private boolean settleDoubts() {
    try {
      if (stream.hasRewound(Map.copyOf(doubted))) {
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
