package dev.composite.operators.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.composite.config.value.Numbers;
import dev.composite.config.value.Times;
import dev.composite.config.value.Value;
import dev.composite.packed.Packed;
import dev.composite.packed.Packer;
import dev.composite.packed.Unpacker;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.ZoneId;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Builds bytes that sort as values do, followed by a payload. Numbers and text that reads as one
 * come first, by value; then all else by its text, code point by code point; empty is last. A
 * timestamp, or text that reads as one, follows the date of its day, as a moment. So ordered state
 * compares bytes and decodes nothing.
 */
public final class SortKey {
  private static final int TEXT = OrderedNumbers.AFTER_ALL;
  private static final int LAST = TEXT + 1;

  /** No text has this byte. */
  private static final int MOMENT = 0xFF;

  /** Nearly every number is spelled plainly, so only the others pay for their text. */
  private static final int BEFORE_PLAIN = 1;

  private static final int PLAIN = 2;
  private static final int AFTER_PLAIN = 3;

  private final Packer packer = new Packer();
  private final ZoneId zone;

  /** The zone is that of dates, and of times that name none. */
  public SortKey(ZoneId zone) {
    this.zone = zone;
  }

  /** One value, which {@link #valueOf} reads back. An exact number needs no payload for that. */
  public static Packed of(Value value, ZoneId zone) {
    SortKey key = new SortKey(zone);
    BigDecimal number = Numbers.read(value);
    key.ascending(value, number);
    key.bySpelling(value, number);
    return value instanceof Value.Decimal decimal && decimal.isExact()
        ? key.packer.pack()
        : key.withPayload(payload -> payload.writeValue(value));
  }

  public static Value valueOf(Packed sorted) {
    if (sorted.unwrap()[0] < OrderedNumbers.AFTER_ALL) {
      Unpacker unpacker = sorted.unpack();
      BigDecimal number = OrderedNumbers.read(unpacker);
      if (unpacker.readByte() == PLAIN && !unpacker.hasMore()) {
        return Value.of(number);
      }
    }
    return payloadOf(sorted).readValue();
  }

  public void ascending(Value value) {
    ascending(value, Numbers.read(value));
  }

  private void ascending(Value value, @Nullable BigDecimal number) {
    if (number != null) {
      OrderedNumbers.write(number.stripTrailingZeros(), packer);
    } else if (Times.mayBeTimestamp(value)
        && Times.read(value, zone) instanceof Value.Timestamp timestamp) {
      moment(timestamp.instant());
    } else {
      textOrLast(value.text());
    }
  }

  private void textOrLast(String text) {
    if (text.isEmpty()) {
      packer.writeByte(LAST);
    } else {
      text(text);
    }
  }

  public void inDirection(Value value, boolean isDescending) {
    if (isDescending) {
      descending(value);
    } else {
      ascending(value);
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
    bySpelling(value, Numbers.read(value));
  }

  private void bySpelling(Value value, @Nullable BigDecimal number) {
    if (Times.mayBeTimestamp(value)) {
      text(value instanceof Value.Text ? value.text() : "");
      return;
    }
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

  private void moment(Instant moment) {
    startText(Times.dayOf(moment, zone) + "T");
    packer.writeByte(MOMENT);
    packer.writeOrderedLong(moment.getEpochSecond());
    packer.writeOrderedInt(moment.getNano());
  }

  private void text(String text) {
    startText(text);
    packer.writeByte(0);
  }

  /** UTF-8 sorts by code point and has no byte past 0xF4, so adding one frees zero to end it. */
  private void startText(String text) {
    packer.writeByte(TEXT);
    byte[] bytes = text.getBytes(UTF_8);
    for (int index = 0; index < bytes.length; index++) {
      bytes[index]++;
    }
    packer.writeBytes(bytes, bytes.length);
  }

  public Packed withPayload(Consumer<Packer> writePayload) {
    int start = packer.size();
    writePayload.accept(packer);
    packer.writeOrderedInt(start);
    return packer.pack();
  }

  /** What has been written so far, which sorts before all that starts with it. */
  public Packed prefix() {
    return packer.pack();
  }

  public static Unpacker payloadOf(Packed sorted) {
    int start = new Unpacker(sorted.unwrap(), sorted.size() - Integer.BYTES).readOrderedInt();
    return new Unpacker(sorted.unwrap(), start);
  }
}
