package dev.composite.operators.codec;

import dev.composite.packed.Packed;
import dev.composite.packed.Packer;
import dev.composite.packed.Unpacker;
import java.util.Arrays;

/**
 * A short list of packed items, each with a number. The items lie in one array, so the list is
 * packed, unpacked and searched without an object for each.
 */
public final class NumberedItems {
  private static final int SPARE_ITEMS = 4;
  private static final int SPARE_BYTES = 128;

  private byte[] bytes;

  /** Where each item starts, and then where the last one ends. */
  private int[] starts;

  private long[] numbers;
  private int size;

  public NumberedItems() {
    this(0);
    bytes = new byte[SPARE_BYTES];
  }

  private NumberedItems(int count) {
    bytes = Packed.EMPTY.unwrap();
    starts = new int[count + SPARE_ITEMS + 1];
    numbers = new long[count + SPARE_ITEMS];
    size = count;
  }

  public static NumberedItems read(Unpacker unpacker) {
    NumberedItems items = new NumberedItems(unpacker.readInt());
    for (int index = 0; index < items.size; index++) {
      items.starts[index + 1] = items.starts[index] + unpacker.readInt();
      items.numbers[index] = unpacker.readLong();
    }
    items.bytes = unpacker.readBytes(items.starts[items.size], SPARE_BYTES);
    return items;
  }

  public void write(Packer packer) {
    packer.writeLong(size);
    for (int index = 0; index < size; index++) {
      packer.writeLong(starts[index + 1] - starts[index]);
      packer.writeLong(numbers[index]);
    }
    packer.writeBytes(bytes, starts[size]);
  }

  public int size() {
    return size;
  }

  /** Zero if there are none. */
  public int meanItemBytes() {
    return starts[size] / Math.max(1, size);
  }

  public Packed item(int index) {
    return Packed.wrap(Arrays.copyOfRange(bytes, starts[index], starts[index + 1]));
  }

  public int compareItem(int index, Packed other) {
    return Arrays.compareUnsigned(
        bytes, starts[index], starts[index + 1], other.unwrap(), 0, other.size());
  }

  public long number(int index) {
    return numbers[index];
  }

  public void setNumber(int index, long number) {
    numbers[index] = number;
  }

  public void insert(int index, Packed item, long number) {
    int length = item.size();
    reserve(length);
    System.arraycopy(
        bytes, starts[index], bytes, starts[index] + length, starts[size] - starts[index]);
    System.arraycopy(item.unwrap(), 0, bytes, starts[index], length);
    System.arraycopy(numbers, index, numbers, index + 1, size - index);
    numbers[index] = number;
    for (int later = ++size; later > index; later--) {
      starts[later] = starts[later - 1] + length;
    }
  }

  public void remove(int index) {
    int length = starts[index + 1] - starts[index];
    System.arraycopy(
        bytes, starts[index + 1], bytes, starts[index], starts[size] - starts[index + 1]);
    System.arraycopy(numbers, index + 1, numbers, index, --size - index);
    for (int later = index + 1; later <= size; later++) {
      starts[later] = starts[later + 1] - length;
    }
  }

  /** Moves the items from a position on to the end of another list. */
  public void moveTail(int from, NumberedItems other) {
    for (int index = from; index < size; index++) {
      other.insert(other.size, item(index), numbers[index]);
    }
    size = from;
  }

  private void reserve(int length) {
    if (size == numbers.length) {
      numbers = Arrays.copyOf(numbers, 2 * size);
      starts = Arrays.copyOf(starts, 2 * size + 1);
    }
    if (starts[size] + length > bytes.length) {
      bytes = Arrays.copyOf(bytes, 2 * starts[size] + length);
    }
  }
}
