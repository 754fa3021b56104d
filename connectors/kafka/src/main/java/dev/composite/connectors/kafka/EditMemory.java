package dev.composite.connectors.kafka;

import dev.composite.operators.codec.PackedCodec;
import dev.composite.operators.runtime.Ports;
import dev.composite.packed.Packed;
import java.io.IOException;
import java.time.Duration;
import org.apache.flink.api.common.functions.RuntimeContext;
import org.apache.flink.api.common.state.StateTtlConfig;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.jspecify.annotations.Nullable;

/** What an operator keeps of each key's last edit. Of a removal, it keeps that only for a time. */
final class EditMemory {
  /** A removal is remembered only so that an older message cannot undo it. */
  private static final Duration REMOVALS_LAST = Duration.ofDays(7);

  private final Ports<?> ports;
  private final ValueState<Packed> removals;
  private boolean mayHaveRemovals;
  private String key = "";

  EditMemory(Ports<?> ports, RuntimeContext context) {
    this.ports = ports;
    mayHaveRemovals = ports.isRestored();
    ValueStateDescriptor<Packed> expiring =
        new ValueStateDescriptor<>("removals", PackedCodec.SERIALIZER);
    expiring.enableTimeToLive(StateTtlConfig.newBuilder(REMOVALS_LAST).build());
    removals = context.getState(expiring);
  }

  /** What is remembered next is of this key. */
  @Nullable Packed recall(String selected) throws IOException {
    key = selected;
    ports.shelf().select(key);
    Packed stored = ports.shelf().value();
    if (stored != null || !mayHaveRemovals) {
      return stored;
    }
    ports.selectKey(key);
    return removals.value();
  }

  void remember(Packed edit) {
    ports.shelf().setValue(edit);
  }

  void rememberRemoval(Packed edit) throws IOException {
    ports.shelf().setValue(null);
    mayHaveRemovals = true;
    ports.selectKey(key);
    removals.update(edit);
  }
}
