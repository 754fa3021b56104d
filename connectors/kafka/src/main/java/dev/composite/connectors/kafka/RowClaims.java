package dev.composite.connectors.kafka;

import dev.composite.operators.codec.PackedCodec;
import dev.composite.operators.flow.Parcel;
import dev.composite.operators.runtime.Bundling;
import dev.composite.operators.runtime.Initializer;
import dev.composite.operators.runtime.Ports;
import dev.composite.packed.Packed;
import dev.composite.packed.Packer;
import dev.composite.packed.Unpacker;
import org.apache.flink.api.common.state.MapState;
import org.apache.flink.api.common.state.MapStateDescriptor;
import org.apache.flink.api.common.typeutils.base.StringSerializer;
import org.apache.flink.streaming.api.functions.KeyedProcessFunction;
import org.apache.flink.util.Collector;

/**
 * Keyed by the row, for Debezium events that are routed by their message key. A key can pass from
 * one message key to another, as when two rows swap theirs, and their edits arrive in any order. So
 * each message key holds a claim until it gives the key up, and the latest claim is the row.
 */
final class RowClaims extends KeyedProcessFunction<String, Parcel, Edit> implements Bundling<Edit> {
  private static final long serialVersionUID = 1;

  private transient Ports<Edit> ports;

  /** The latest claim on each key, or else its last removal by key. */
  private transient EditMemory memory;

  /** The other claims, by route. While keys are unique, there is none for long. */
  private transient MapState<String, Packed> rivals;

  @Initializer
  @Override
  public void connect(Ports<Edit> connected) {
    ports = connected;
    memory = new EditMemory(ports, getRuntimeContext());
    rivals =
        ports
            .state()
            .getMapState(
                new MapStateDescriptor<>(
                    "rivals", StringSerializer.INSTANCE, PackedCodec.SERIALIZER));
  }

  @Override
  public void processElement(Parcel edits, Context context, Collector<Edit> unused)
      throws Exception {
    for (Unpacker unpacker = edits.records().unpack(); unpacker.hasMore(); ) {
      Edit edit = Edit.FORMAT.read(unpacker);
      if (edit.isByMessageKey()) {
        apply(edit);
      } else {
        ports.emit(edit);
      }
    }
  }

  @Override
  public void restate() {}

  @Override
  public void endWindow() {}

  private void apply(Edit edit) throws Exception {
    Packed recalled = memory.recall(edit.key());
    Claim latest = recalled == null ? null : Claim.unpack(recalled);
    Claim claim = new Claim(Stamp.of(edit), edit.content());
    boolean isHeld = latest != null && latest.stamp.hasRow();
    boolean isOutdated = latest != null && claim.stamp.isBefore(latest.stamp);
    if (latest != null && isHeld && !latest.route().equals(edit.route())) {
      contest(edit, claim, latest);
    } else if (claim.stamp.hasRow()) {
      if (!isOutdated) {
        publish(edit, claim);
      }
    } else if (isHeld) {
      handOver(edit);
    } else if (edit.kind() == Edit.Kind.REMOVAL_BY_KEY && !isOutdated) {
      memory.rememberRemoval(claim.pack());
    }
  }

  /** Another route has the latest claim. */
  private void contest(Edit edit, Claim claim, Claim latest) throws Exception {
    ports.selectKey(edit.key());
    boolean wasRival = rivals.contains(edit.route());
    rivals.remove(edit.route());
    boolean isLatest = !claim.stamp.isBefore(latest.stamp);
    if (claim.stamp.hasRow()) {
      Claim loser = isLatest ? latest : claim;
      rivals.put(loser.route(), loser.pack());
      if (isLatest) {
        publish(edit, claim);
      }
    } else if (edit.kind() == Edit.Kind.REMOVAL_BY_KEY && isLatest && !wasRival) {
      rivals.clear();
      memory.rememberRemoval(claim.pack());
      ports.emit(edit.removing(edit.key()));
    }
  }

  /** The latest claim is given up, and the next latest takes its place. */
  private void handOver(Edit edit) throws Exception {
    ports.selectKey(edit.key());
    Claim next = null;
    for (Packed packed : rivals.values()) {
      Claim rival = Claim.unpack(packed);
      if (next == null || next.stamp.isBefore(rival.stamp)) {
        next = rival;
      }
    }
    if (next == null) {
      ports.shelf().setValue(null);
      ports.emit(edit.removing(edit.key()));
    } else {
      rivals.remove(next.route());
      publish(edit, next);
    }
  }

  private void publish(Edit edit, Claim claim) {
    memory.remember(claim.pack());
    ports.emit(edit.resolvedTo(edit.key(), claim.content));
  }

  private record Claim(Stamp stamp, Packed content) {
    String route() {
      return stamp.route();
    }

    Packed pack() {
      Packer packer = stamp.write(new Packer());
      packer.writePacked(content);
      return packer.pack();
    }

    static Claim unpack(Packed packed) {
      Unpacker unpacker = packed.unpack();
      return new Claim(Stamp.read(unpacker), unpacker.readPacked());
    }
  }
}
