package dev.composite.operators.codec;

import dev.composite.packed.Packed;
import java.io.IOException;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.common.typeutils.TypeSerializerSchemaCompatibility;
import org.apache.flink.api.common.typeutils.TypeSerializerSnapshot;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;
import org.jspecify.annotations.Nullable;

/**
 * Flink's serializer for any type that has a {@link Codec}. State is always {@link Packed}, which
 * it frames alike in every {@link StateFormat}: what is inside is for the state's owner to upgrade.
 */
public final class CodecSerializer<T> extends TypeSerializer<T> {
  private static final long serialVersionUID = 1;

  private final Codec<T> codec;

  CodecSerializer(Codec<T> codec) {
    this.codec = codec;
  }

  @Override
  public void serialize(T value, DataOutputView target) throws IOException {
    codec.writeTo(value, target);
  }

  @Override
  public T deserialize(DataInputView source) throws IOException {
    return codec.unpack(Packed.readFrom(source));
  }

  @Override
  public T deserialize(T reuse, DataInputView source) throws IOException {
    return deserialize(source);
  }

  @Override
  public void copy(DataInputView source, DataOutputView target) throws IOException {
    Packed.readFrom(source).writeTo(target);
  }

  @Override
  public T copy(T value) {
    return value;
  }

  @Override
  public T copy(T value, T reuse) {
    return value;
  }

  @Override
  public boolean isImmutableType() {
    return true;
  }

  @Override
  public TypeSerializer<T> duplicate() {
    return this;
  }

  @Override
  public @Nullable T createInstance() {
    return null;
  }

  @Override
  public int getLength() {
    return -1;
  }

  @Override
  @SuppressWarnings("unchecked") // The codec has just shown that T is Packed.
  public TypeSerializerSnapshot<T> snapshotConfiguration() {
    if (!(codec instanceof PackedCodec)) {
      throw new IllegalStateException("State must be packed by its owner");
    }
    return (TypeSerializerSnapshot<T>) new Snapshot();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof CodecSerializer<?> serializer
        && serializer.codec.getClass() == codec.getClass();
  }

  @Override
  public int hashCode() {
    return codec.getClass().hashCode();
  }

  /** Records the format's version in a checkpoint. Savepoints hold this class's name. */
  public static final class Snapshot implements TypeSerializerSnapshot<Packed> {
    @Override
    public int getCurrentVersion() {
      return StateFormat.CURRENT;
    }

    @Override
    public void writeSnapshot(DataOutputView output) throws IOException {
      output.writeUTF(PackedCodec.class.getName());
    }

    @Override
    public void readSnapshot(int version, DataInputView input, ClassLoader loader)
        throws IOException {
      StateFormat.check(version);
      input.readUTF();
    }

    @Override
    public TypeSerializer<Packed> restoreSerializer() {
      return PackedCodec.SERIALIZER;
    }

    @Override
    public TypeSerializerSchemaCompatibility<Packed> resolveSchemaCompatibility(
        TypeSerializerSnapshot<Packed> older) {
      return older instanceof Snapshot
          ? TypeSerializerSchemaCompatibility.compatibleAsIs()
          : TypeSerializerSchemaCompatibility.incompatible();
    }
  }
}
