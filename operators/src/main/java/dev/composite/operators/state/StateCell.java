package dev.composite.operators.state;

import dev.composite.operators.codec.PackedCodec;
import dev.composite.packed.Packed;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.flink.api.common.state.KeyedStateStore;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.jspecify.annotations.Nullable;

/** One packed value of the current key. */
public final class StateCell {
  private final ValueState<Packed> state;

  public StateCell(KeyedStateStore store, String name) {
    state = store.getState(new ValueStateDescriptor<>(name, PackedCodec.SERIALIZER));
  }

  public @Nullable Packed get() {
    try {
      return state.value();
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  /** Null removes the value. */
  public void set(@Nullable Packed value) {
    try {
      state.update(value);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}
