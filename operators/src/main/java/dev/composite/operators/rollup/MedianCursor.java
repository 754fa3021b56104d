package dev.composite.operators.rollup;

import dev.composite.config.value.Decimals;
import dev.composite.config.value.Value;
import dev.composite.operators.codec.SortKey;
import dev.composite.operators.state.Bag;
import dev.composite.packed.Packed;
import dev.composite.packed.Packer;
import dev.composite.packed.Unpacker;
import java.math.BigDecimal;

/**
 * A place near the middle of a bag of numbers. A change moves the middle by one item at most, so
 * the median costs the same in a bag of any size.
 */
final class MedianCursor {
  private static final Value.Decimal HALF = new Value.Decimal(new BigDecimal("0.5"));

  private final Bag numbers;

  /** It need not be in the bag any more. Before all items at first. */
  private Packed cursor;

  /** The counts of the items before the cursor, added up. */
  private long below;

  MedianCursor(Bag numbers, Unpacker unpacker) {
    this.numbers = numbers;
    cursor = unpacker.readPacked();
    below = unpacker.readLong();
  }

  void write(Packer packer) {
    packer.writePacked(numbers.isEmpty() ? Packed.EMPTY : cursor);
    packer.writeLong(below);
  }

  void add(Packed number, int weight) {
    numbers.add(number, weight);
    below += number.compareTo(cursor) < 0 ? weight : 0;
  }

  /** Of a bag that is not empty, and whose counts add up to the given one. */
  Value.Decimal median(long count) {
    return Decimals.add(
        Decimals.multiply(numberAt((count - 1) / 2), HALF),
        Decimals.multiply(numberAt(count / 2), HALF));
  }

  /** While a window is half applied, a count may be below zero and the place past either end. */
  private Value.Decimal numberAt(long place) {
    while (below > place) {
      Packed lower = numbers.lower(cursor);
      if (lower == null) {
        break;
      }
      cursor = lower;
      below -= numbers.count(cursor);
    }
    for (long here = numbers.count(cursor); below + here <= place; here = numbers.count(cursor)) {
      Packed higher = numbers.higher(cursor);
      if (higher == null) {
        break;
      }
      below += here;
      cursor = higher;
    }
    return Decimals.require(SortKey.valueOf(cursor.size() == 0 ? numbers.first() : cursor));
  }
}
