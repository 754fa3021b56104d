package dev.composite.operators.codec;

import dev.composite.packed.Packed;
import dev.composite.packed.Packer;
import dev.composite.packed.Unpacker;
import java.io.DataOutput;
import java.io.IOException;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeutils.TypeSerializer;

/** For state that its owner packs by itself. */
public final class PackedCodec implements Codec<Packed> {
  public static final TypeInformation<Packed> TYPE =
      new PackedCodec().typeInformation(Packed.class);
  public static final TypeSerializer<Packed> SERIALIZER = new PackedCodec().serializer();

  @Override
  public void write(Packed value, Packer packer) {
    packer.writePacked(value);
  }

  @Override
  public Packed read(Unpacker unpacker) {
    return unpacker.readPacked();
  }

  @Override
  public Packed pack(Packed value) {
    return value;
  }

  @Override
  public Packed unpack(Packed packed) {
    return packed;
  }

  @Override
  public void writeTo(Packed value, DataOutput output) throws IOException {
    value.writeTo(output);
  }
}
