package dev.composite.operators.flow;

import dev.composite.operators.codec.Codec;
import dev.composite.packed.Packed;
import dev.composite.packed.Packer;
import dev.composite.packed.Unpacker;
import org.apache.flink.api.common.typeinfo.TypeInformation;

/**
 * Packed records that travel as one. Flink's cost for a record is then paid once for dozens, and
 * the receiver can keep them without unpacking any.
 *
 * @param address the key group of all its records, or their bucket in the gate
 */
public record Parcel(int address, int count, Packed records) {
  public static final TypeInformation<Parcel> TYPE = new Format().typeInformation();

  public static final class Format implements Codec<Parcel> {
    @Override
    public Class<Parcel> type() {
      return Parcel.class;
    }

    @Override
    public void write(Parcel parcel, Packer packer) {
      packer.writeLong(parcel.address);
      packer.writeLong(parcel.count);
      packer.writePacked(parcel.records);
    }

    @Override
    public Parcel read(Unpacker unpacker) {
      return new Parcel(unpacker.readInt(), unpacker.readInt(), unpacker.readPacked());
    }
  }
}
