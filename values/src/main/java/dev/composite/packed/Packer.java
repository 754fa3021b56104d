package dev.composite.packed;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.composite.config.value.FieldType;
import dev.composite.config.value.Schema;
import dev.composite.config.value.Value;
import java.io.DataOutput;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes {@link Packed} bytes. Zero, false, empty and absent are all written as bytes of zero. */
public final class Packer {
  private static final int LONG_DIGITS = 18;
  private static final int FIRST_BYTES = 64;

  /** The length of a shorter text takes one byte. */
  private static final int SHORT_TEXT = 64;

  private static final int MOST_BYTES_KEPT = 64 << 10;

  private byte[] bytes = new byte[FIRST_BYTES];
  private int size;

  public int size() {
    return size;
  }

  public Packed pack() {
    return new Packed(Arrays.copyOf(bytes, size));
  }

  /** Empties it for another use. */
  public Packer clear() {
    size = 0;
    if (bytes.length > MOST_BYTES_KEPT) {
      bytes = new byte[FIRST_BYTES];
    }
    return this;
  }

  public boolean hasOnlyZerosFrom(int start) {
    for (int index = start; index < size; index++) {
      if (bytes[index] != 0) {
        return false;
      }
    }
    return true;
  }

  /** As {@link Packed#writeTo} would, without a copy. */
  public void writeTo(DataOutput output) throws IOException {
    output.writeInt(size);
    output.write(bytes, 0, size);
  }

  public void writeByte(int value) {
    reserve(1);
    bytes[size++] = (byte) value;
  }

  public void writeBoolean(boolean value) {
    writeByte(value ? 1 : 0);
  }

  /** Zigzag, then seven bits a byte, so that small numbers of either sign are short. */
  public void writeLong(long value) {
    long zigzag = (value << 1) ^ (value >> 63);
    if ((zigzag & ~0x7FL) == 0) {
      writeByte((int) zigzag);
    } else {
      writeLonger(zigzag);
    }
  }

  public void writeText(String text) {
    if (text.length() >= SHORT_TEXT || !writeIfAscii(text)) {
      writeSized(text.getBytes(UTF_8));
    }
  }

  public void writeTexts(List<String> texts) {
    writeLong(texts.size());
    texts.forEach(this::writeText);
  }

  public void writeSchema(Schema schema) {
    writeTexts(schema.names());
    writeLong(schema.types().size());
    for (Map.Entry<String, FieldType> type : schema.types().entrySet()) {
      writeText(type.getKey());
      writeText(type.getValue().name());
    }
    writeTexts(schema.assumptions());
    writeLong(schema.currencies().size());
    schema
        .currencies()
        .forEach(
            (field, currency) -> {
              writeText(field);
              writeText(currency);
            });
  }

  public void writePacked(Packed packed) {
    writeSized(packed.bytes);
  }

  public void writeOptional(@Nullable Packed packed) {
    writeBoolean(packed != null);
    if (packed != null) {
      writePacked(packed);
    }
  }

  public void writeDecimal(BigDecimal number) {
    boolean large = number.precision() > LONG_DIGITS;
    writeLong(2L * number.scale() + (large ? 1 : 0));
    if (large) {
      writeSized(number.unscaledValue().toByteArray());
    } else {
      writeLong(
          (number.scale() == 0 ? number : number.scaleByPowerOfTen(number.scale())).longValue());
    }
  }

  public void writeValue(Value value) {
    if (value instanceof Value.Text text) {
      writeByte(ValueTags.TEXT);
      writeText(text.text());
    } else if (value instanceof Value.Decimal decimal) {
      writeByte(decimal.isExact() ? ValueTags.DECIMAL : ValueTags.CUT_DECIMAL);
      writeDecimal(decimal.number());
      if (!decimal.isExact()) {
        writeDecimal(decimal.error());
      }
    } else if (value instanceof Value.Bool bool) {
      writeByte(bool.truth() ? ValueTags.TRUE : ValueTags.FALSE);
    } else if (value instanceof Value.Date date) {
      writeByte(ValueTags.DATE);
      writeLong(date.date().toEpochDay());
    } else if (value instanceof Value.Timestamp timestamp) {
      writeByte(ValueTags.TIMESTAMP);
      Instant instant = timestamp.instant();
      writeLong(instant.getEpochSecond());
      writeLong(instant.getNano());
    } else if (value instanceof Value.Document document) {
      writeByte(ValueTags.DOCUMENT);
      writeText(document.text());
    } else if (value instanceof Value.Failure failure) {
      writeByte(ValueTags.FAILURE);
      writeText(failure.cause());
    } else if (value instanceof Value.StandIn standIn) {
      writeByte(ValueTags.STAND_IN);
      writeValue(standIn.shown());
      writeText(standIn.cause());
    } else {
      writeByte(ValueTags.EMPTY);
    }
  }

  public void writeValues(List<Value> values) {
    writeLong(values.size());
    for (int index = 0; index < values.size(); index++) {
      writeValue(values.get(index));
    }
  }

  /** Four bytes that sort as the number does. */
  public void writeOrderedInt(int value) {
    int biased = value ^ Integer.MIN_VALUE;
    for (int shift = 24; shift >= 0; shift -= 8) {
      writeByte(biased >>> shift);
    }
  }

  /** Eight bytes that sort as the number does. */
  public void writeOrderedLong(long value) {
    writeOrderedInt((int) (value >> Integer.SIZE));
    writeOrderedInt((int) value ^ Integer.MIN_VALUE);
  }

  /** Reverses the order in which what was written since a position sorts. */
  public void invertFrom(int start) {
    for (int index = start; index < size; index++) {
      bytes[index] = (byte) ~bytes[index];
    }
  }

  /** Without its size, so that it goes on from what was written before. */
  public void append(Packed packed) {
    writeBytes(packed.bytes, packed.size());
  }

  /** As {@link #writePacked} would write all that another has, without a copy of it. */
  public void writeContentOf(Packer other) {
    writeLong(other.size);
    writeBytes(other.bytes, other.size);
  }

  /** Most texts are short and plain, and need no array of their own. */
  private boolean writeIfAscii(String text) {
    int length = text.length();
    reserve(1 + length);
    byte[] target = bytes;
    int start = size + 1;
    int allBits = 0;
    for (int index = 0; index < length; index++) {
      char next = text.charAt(index);
      allBits |= next;
      target[start + index] = (byte) next;
    }
    if (allBits >= 0x80) {
      return false;
    }
    target[size] = (byte) (length << 1);
    size = start + length;
    return true;
  }

  private void writeLonger(long zigzag) {
    reserve(10);
    long rest = zigzag;
    for (; (rest & ~0x7FL) != 0; rest >>>= 7) {
      bytes[size++] = (byte) (rest | 0x80);
    }
    bytes[size++] = (byte) rest;
  }

  private void writeSized(byte[] content) {
    writeLong(content.length);
    writeBytes(content, content.length);
  }

  public void writeBytes(byte[] content, int length) {
    reserve(length);
    System.arraycopy(content, 0, bytes, size, length);
    size += length;
  }

  private void reserve(int more) {
    if (size + more > bytes.length) {
      grow(more);
    }
  }

  /** Apart, so that the common case is small enough to be inlined everywhere. */
  private void grow(int more) {
    bytes = Arrays.copyOf(bytes, Math.max(size + more, bytes.length * 2));
  }
}
