package dev.composite.operators.state;

import dev.composite.operators.codec.Packed;
import dev.composite.operators.codec.PackedCodec;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.flink.api.common.state.KeyedStateStore;
import org.apache.flink.api.common.state.MapState;
import org.apache.flink.api.common.state.MapStateDescriptor;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeutils.base.LongSerializer;
import org.apache.flink.util.FlinkRuntimeException;
import org.jspecify.annotations.Nullable;

/** A {@link Shelf} in Flink's keyed state. */
public final class KeyedShelf implements Shelf {
  private final ValueState<Packed> value;
  private final MapState<Long, Packed> pages;

  public KeyedShelf(KeyedStateStore state) {
    value = state.getState(new ValueStateDescriptor<>("value", PackedCodec.SERIALIZER));
    pages =
        state.getMapState(
            new MapStateDescriptor<>("pages", LongSerializer.INSTANCE, PackedCodec.SERIALIZER));
  }

  @Override
  public @Nullable Packed value() {
    try {
      return value.value();
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  @Override
  public void setValue(@Nullable Packed packed) {
    try {
      value.update(packed);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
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
