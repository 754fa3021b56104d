package dev.composite.packed;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.composite.config.value.FieldType;
import dev.composite.config.value.Schema;
import dev.composite.config.value.Value;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads what a {@link Packer} wrote, in the same order. */
public final class Unpacker {
  private static final byte[] ZEROS = new byte[0];

  private final byte[] bytes;
  private int position;

  public Unpacker(byte[] bytes, int position) {
    this.bytes = bytes;
    this.position = position;
  }

  /** Reads zeros without end, which is how the state of a new key looks. */
  public static Unpacker ofZeros() {
    return new Unpacker(ZEROS, 0);
  }

  public int position() {
    return position;
  }

  public boolean hasMore() {
    return position < bytes.length;
  }

  public int readByte() {
    return bytes == ZEROS ? 0 : bytes[position++] & 0xFF;
  }

  public boolean readBoolean() {
    return readByte() != 0;
  }

  public long readLong() {
    int next = readByte();
    long zigzag = next < 0x80 ? next : readLonger(next);
    return (zigzag >>> 1) ^ -(zigzag & 1);
  }

  public int readInt() {
    return Math.toIntExact(readLong());
  }

  public String readText() {
    int length = readInt();
    position += length;
    return length == 0 ? "" : new String(bytes, position - length, length, UTF_8);
  }

  public List<String> readTexts() {
    return readList(this::readText);
  }

  public Schema readSchema() {
    Schema fields = readSchemaWithoutCurrencies();
    Map<String, String> currencies = new HashMap<>();
    for (int left = readInt(); left > 0; left--) {
      currencies.put(readText(), readText());
    }
    return new Schema(fields.names(), fields.types(), fields.assumptions(), currencies);
  }

  /** As older state has it. */
  public Schema readSchemaWithoutCurrencies() {
    List<String> names = readTexts();
    Map<String, FieldType> types = new HashMap<>();
    for (int left = readInt(); left > 0; left--) {
      types.put(readText(), FieldType.valueOf(readText()));
    }
    return new Schema(names, types, readTexts());
  }

  public Packed readPacked() {
    return new Packed(readBytes(readInt(), 0));
  }

  public @Nullable Packed readOptional() {
    return readBoolean() ? readPacked() : null;
  }

  public BigDecimal readDecimal() {
    int header = readInt();
    return (header & 1) == 0
        ? BigDecimal.valueOf(readLong(), header >> 1)
        : new BigDecimal(new BigInteger(readBytes(readInt(), 0)), header >> 1);
  }

  public Value readValue() {
    int tag = readByte();
    return switch (tag) {
      case ValueTags.EMPTY -> Value.EMPTY;
      case ValueTags.TEXT -> new Value.Text(readText());
      case ValueTags.DECIMAL -> Value.of(readDecimal());
      case ValueTags.CUT_DECIMAL -> new Value.Decimal(readDecimal(), readDecimal());
      case ValueTags.FALSE -> Value.FALSE;
      case ValueTags.TRUE -> Value.TRUE;
      case ValueTags.DATE -> new Value.Date(LocalDate.ofEpochDay(readLong()));
      case ValueTags.TIMESTAMP ->
          new Value.Timestamp(Instant.ofEpochSecond(readLong(), readLong()));
      case ValueTags.DOCUMENT -> new Value.Document(readText());
      case ValueTags.FAILURE -> new Value.Failure(readText());
      case ValueTags.STAND_IN -> new Value.StandIn(readValue(), readText());
      default ->
          throw new IllegalStateException("The state is damaged: no value has the tag " + tag);
    };
  }

  public List<Value> readValues() {
    int count = readInt();
    List<Value> values = new ArrayList<>(count);
    for (int index = 0; index < count; index++) {
      values.add(readValue());
    }
    return values;
  }

  /** Passes over a text, or packed bytes. */
  public void skipSized() {
    int length = readInt();
    position += length;
  }

  public void skipOptional() {
    if (readBoolean()) {
      skipSized();
    }
  }

  /** Makes no object for the kinds that most values are. */
  public void skipValue() {
    int start = position;
    int tag = readByte();
    if (tag == ValueTags.TEXT) {
      skipSized();
    } else if (tag == ValueTags.DATE || (tag == ValueTags.DECIMAL && (readInt() & 1) == 0)) {
      readLong();
    } else if (tag != ValueTags.EMPTY) {
      position = start;
      readValue();
    }
  }

  public <T> List<T> readList(Supplier<T> readItem) {
    int count = readInt();
    List<T> items = new ArrayList<>(count);
    for (int index = 0; index < count; index++) {
      items.add(readItem.get());
    }
    return items;
  }

  public int readOrderedInt() {
    int biased = 0;
    for (int index = 0; index < Integer.BYTES; index++) {
      biased = biased << Byte.SIZE | readByte();
    }
    return biased ^ Integer.MIN_VALUE;
  }

  /** With room for more behind them. */
  public byte[] readBytes(int length, int spare) {
    byte[] read = new byte[length + spare];
    System.arraycopy(bytes, position, read, 0, length);
    position += length;
    return read;
  }

  /** Apart, so that the common case of one byte is small enough to be inlined everywhere. */
  private long readLonger(int first) {
    long zigzag = first & 0x7F;
    for (int shift = 7, next = first; next >= 0x80; shift += 7) {
      next = readByte();
      zigzag |= (long) (next & 0x7F) << shift;
    }
    return zigzag;
  }
}
