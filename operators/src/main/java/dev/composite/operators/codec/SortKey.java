package dev.composite.operators.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.composite.config.value.Numbers;
import dev.composite.config.value.Value;
import java.math.BigDecimal;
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
  private static final int TEXT = OrderedNumbers.AFTER_ALL;
  private static final int LAST = TEXT + 1;

  /** Nearly every number is spelled plainly, so only the others pay for their text. */
  private static final int BEFORE_PLAIN = 1;

  private static final int PLAIN = 2;
  private static final int AFTER_PLAIN = 3;

  /** With every digit of the fraction, so that timestamps' text sorts as they do. */
  private static final DateTimeFormatter TIMESTAMP =
      new DateTimeFormatterBuilder().appendInstant(9).toFormatter(Locale.ROOT);

  private final Packer packer = new Packer();

  /** One value, which {@link #valueOf} reads back. A number needs no payload for that. */
  public static Packed of(Value value) {
    SortKey key = new SortKey();
    key.ascending(value);
    key.bySpelling(value);
    return value instanceof Value.Decimal
        ? key.packer.pack()
        : key.withPayload(payload -> payload.writeValue(value));
  }

  public static Value valueOf(Packed sorted) {
    if (sorted.bytes[0] < OrderedNumbers.AFTER_ALL) {
      Unpacker unpacker = sorted.unpack();
      BigDecimal number = OrderedNumbers.read(unpacker);
      if (unpacker.readByte() == PLAIN && !unpacker.hasMore()) {
        return Value.of(number);
      }
    }
    return payloadOf(sorted).readValue();
  }

  public void ascending(Value value) {
    BigDecimal number = Numbers.read(value);
    if (number != null) {
      OrderedNumbers.write(number.stripTrailingZeros(), packer);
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
    BigDecimal number = Numbers.read(value);
    if (number == null) {
      return;
    }
    int order =
        value instanceof Value.Decimal ? 0 : value.text().compareTo(Value.of(number).text());
    if (order == 0) {
      packer.writeByte(PLAIN);
    } else {
      packer.writeByte(order < 0 ? BEFORE_PLAIN : AFTER_PLAIN);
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
    int start = new Unpacker(sorted.bytes, sorted.size() - Integer.BYTES).readOrderedInt();
    return new Unpacker(sorted.bytes, start);
  }
}
