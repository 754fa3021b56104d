package dev.composite.operators.codec;

import org.apache.flink.api.common.serialization.SerializerConfig;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.java.typeutils.GenericTypeInfo;

/** Tells Flink that a type is opaque, and to use a {@link Codec} for it in place of Kryo. */
final class CodecTypeInformation<T> extends GenericTypeInfo<T> {
  private static final long serialVersionUID = 1;

  private final Codec<T> codec;

  CodecTypeInformation(Class<T> type, Codec<T> codec) {
    super(type);
    this.codec = codec;
  }

  @Override
  public TypeSerializer<T> createSerializer(SerializerConfig config) {
    return codec.serializer();
  }
}
