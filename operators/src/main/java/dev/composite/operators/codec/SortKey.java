package dev.composite.operators.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.composite.config.value.Numbers;
import dev.composite.config.value.Value;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.Locale;
import java.util.function.Consumer;

/**
 * Builds bytes that sort as values do, followed by a payload. Numbers and text that reads as one
 * come first, by value; then all else by its text, code point by code point; empty is last. So
 * ordered state compares bytes and decodes nothing.
 */
public final class SortKey {
  private static final int NEGATIVE = 1;
  private static final int ZERO = 2;
  private static final int POSITIVE = 3;
  private static final int TEXT = 4;
  private static final int LAST = 5;

  /** With every digit of the fraction, so that timestamps' text sorts as they do. */
  private static final DateTimeFormatter TIMESTAMP =
      new DateTimeFormatterBuilder().appendInstant(9).toFormatter(Locale.ROOT);

  private final Packer packer = new Packer();

  public void ascending(Value value) {
    BigDecimal number = Numbers.read(value);
    if (number != null) {
      writeNumber(number.stripTrailingZeros());
    } else if (value instanceof Value.Timestamp timestamp) {
      text(TIMESTAMP.format(timestamp.instant()));
    } else if (value.text().isEmpty()) {
      packer.writeByte(LAST);
    } else {
      text(value.text());
    }
  }

  /** The greatest first, and empty still last. */
  public void descending(Value value) {
    packer.writeBoolean(value.isEmpty());
    int start = packer.size();
    ascending(value);
    packer.invertFrom(start);
  }

  /** Orders values that {@link #ascending} found equal, such as 01, 1 and 1.0. */
  public void bySpelling(Value value) {
    if (Numbers.read(value) != null) {
      text(value.text());
    }
  }

  /** A number from 0 to 255. */
  public void rank(int rank) {
    packer.writeByte(rank);
  }

  /** UTF-8 sorts by code point and has no byte 0xFF, so adding one frees zero to end the text. */
  private void text(String text) {
    packer.writeByte(TEXT);
    for (byte next : text.getBytes(UTF_8)) {
      packer.writeByte(next + 1);
    }
    packer.writeByte(0);
  }

  public Packed withPayload(Consumer<Packer> writePayload) {
    int start = packer.size();
    writePayload.accept(packer);
    packer.writeOrderedInt(start);
    return packer.pack();
  }

  public static Unpacker payloadOf(Packed sorted) {
    int start =
        ByteBuffer.wrap(sorted.bytes).getInt(sorted.size() - Integer.BYTES) ^ Integer.MIN_VALUE;
    return new Unpacker(sorted.bytes, start);
  }

  private void writeNumber(BigDecimal number) {
    if (number.signum() == 0) {
      packer.writeByte(ZERO);
      return;
    }
    packer.writeByte(number.signum() < 0 ? NEGATIVE : POSITIVE);
    int start = packer.size();
    packer.writeOrderedInt(number.precision() - number.scale());
    byte[] digits = number.abs().scaleByPowerOfTen(number.scale()).toPlainString().getBytes(UTF_8);
    packer.writeBytes(digits, digits.length);
    packer.writeByte(0);
    if (number.signum() < 0) {
      packer.invertFrom(start);
    }
  }
}
