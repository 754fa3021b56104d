package dev.composite.connectors.kafka;

import dev.composite.config.plan.SourcePlan;
import dev.composite.config.plan.TopicOrigin;
import dev.composite.operators.codec.Packed;
import dev.composite.operators.codec.Packer;
import dev.composite.operators.codec.Unpacker;
import dev.composite.operators.flow.Parcel;
import dev.composite.operators.runtime.Bundling;
import dev.composite.operators.runtime.Initializer;
import dev.composite.operators.runtime.Ports;
import java.io.IOException;
import java.util.Comparator;
import org.apache.flink.streaming.api.functions.KeyedProcessFunction;
import org.apache.flink.util.Collector;

/**
 * Keyed by the row, it drops an edit that a later one has overtaken. That happens when a row comes
 * under several message keys, since the {@link Changelog} keeps order only within each.
 */
public final class RowOrder extends KeyedProcessFunction<String, Parcel, Edit>
    implements Bundling<Edit> {
  private static final long serialVersionUID = 1;

  private transient EditMemory memory;

  /** In any other topic, an edit's route is its row's key. */
  public static boolean isNeededFor(SourcePlan source) {
    return source.origin() instanceof TopicOrigin topic
        && !topic.reading().debezium()
        && !source.shaping().key().isEmpty();
  }

  @Initializer
  @Override
  public void connect(Ports<Edit> ports) {
    memory = new EditMemory(ports, getRuntimeContext());
  }

  @Override
  public void processElement(Parcel edits, Context context, Collector<Edit> output)
      throws IOException {
    for (Unpacker unpacker = edits.records().unpack(); unpacker.hasMore(); ) {
      apply(Edit.FORMAT.read(unpacker), output);
    }
  }

  @Override
  public void restate() {}

  @Override
  public void endWindow() {}

  private void apply(Edit edit, Collector<Edit> output) throws IOException {
    Stamp stamp = Stamp.of(edit);
    Packed last = memory.recall(edit.key());
    if (last != null && stamp.isBefore(Stamp.unpack(last))) {
      return;
    }
    if (stamp.hasRow()) {
      memory.remember(stamp.pack());
    } else {
      memory.rememberRemoval(stamp.pack());
    }
    output.collect(edit);
  }

  private record Stamp(String route, int partition, long offset, long timestamp, boolean hasRow) {
    /** A row that moves to another message key is removed and sent in the same millisecond. */
    private static final Comparator<Stamp> BETWEEN_PARTITIONS =
        Comparator.comparingLong(Stamp::timestamp)
            .thenComparing(Stamp::hasRow)
            .thenComparingInt(Stamp::partition);

    static Stamp of(Edit edit) {
      boolean hasRow = edit.kind() != Edit.Kind.REMOVAL;
      return new Stamp(edit.route(), edit.partition(), edit.offset(), edit.timestamp(), hasRow);
    }

    /** One route's edits arrive in order. */
    boolean isBefore(Stamp last) {
      if (route.equals(last.route)) {
        return false;
      }
      return partition == last.partition
          ? offset < last.offset
          : BETWEEN_PARTITIONS.compare(this, last) < 0;
    }

    Packed pack() {
      Packer packer = new Packer();
      packer.writeText(route);
      packer.writeLong(partition);
      packer.writeLong(offset);
      packer.writeLong(timestamp);
      packer.writeBoolean(hasRow);
      return packer.pack();
    }

    static Stamp unpack(Packed packed) {
      Unpacker unpacker = packed.unpack();
      return new Stamp(
          unpacker.readText(),
          unpacker.readInt(),
          unpacker.readLong(),
          unpacker.readLong(),
          unpacker.readBoolean());
    }
  }
}
