package dev.composite.operators.codec;

import dev.composite.packed.Packed;
import dev.composite.packed.Packer;
import dev.composite.packed.Unpacker;
import java.io.DataOutput;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeutils.TypeSerializer;

/** How one immutable type is packed. */
public interface Codec<T> extends Serializable {

  void write(T value, Packer packer);

  T read(Unpacker unpacker);

  default Packed pack(T value) {
    Packer packer = new Packer();
    write(value, packer);
    return packer.pack();
  }

  default void writeTo(T value, DataOutput output) throws IOException {
    Packer packer = new Packer();
    write(value, packer);
    packer.writeTo(output);
  }

  default T unpack(Packed packed) {
    return read(packed.unpack());
  }

  /** Visits values that were written one after another. */
  default void forEach(Packed values, Consumer<T> visitor) {
    for (Unpacker unpacker = values.unpack(); unpacker.hasMore(); ) {
      visitor.accept(read(unpacker));
    }
  }

  default List<T> readAll(Packed values) {
    List<T> all = new ArrayList<>();
    forEach(values, all::add);
    return all;
  }

  default TypeInformation<T> typeInformation(Class<T> type) {
    return new CodecTypeInformation<>(type, this);
  }

  default TypeSerializer<T> serializer() {
    return new CodecSerializer<>(this);
  }
}
