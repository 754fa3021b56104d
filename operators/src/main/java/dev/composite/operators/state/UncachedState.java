package dev.composite.operators.state;

import dev.composite.operators.codec.PackedCodec;
import dev.composite.packed.Packed;
import org.apache.flink.api.common.state.KeyedStateStore;
import org.apache.flink.api.common.state.MapState;
import org.apache.flink.api.common.state.MapStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.util.FlinkRuntimeException;
import org.jspecify.annotations.Nullable;

/** A {@link PagedState} straight in Flink's keyed state, for values that are large and few. */
public final class UncachedState implements PagedState {

  private final StateCell value;
  private final MapState<Long, Packed> pages;

  public UncachedState(KeyedStateStore state) {
    value = new StateCell(state, "value");
    pages = state.getMapState(new MapStateDescriptor<>("pages", Types.LONG, PackedCodec.TYPE));
  }

  @Override
  public @Nullable Packed value() {
    return value.get();
  }

  @Override
  public void setValue(@Nullable Packed packed) {
    value.set(packed);
  }

  @Override
  public @Nullable Packed page(long id) {
    try {
      return pages.get(id);
    } catch (Exception failure) {
      throw new FlinkRuntimeException("Cannot read state", failure);
    }
  }

  @Override
  public void setPage(long id, @Nullable Packed page) {
    try {
      if (page == null) {
        pages.remove(id);
      } else {
        pages.put(id, page);
      }
    } catch (Exception failure) {
      throw new FlinkRuntimeException("Cannot write state", failure);
    }
  }
}
