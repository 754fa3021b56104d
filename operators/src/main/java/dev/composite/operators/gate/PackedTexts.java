package dev.composite.operators.gate;

import dev.composite.packed.Packed;
import dev.composite.packed.Unpacker;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * The places of records that each begin with a text, to be sorted by its UTF-8. Keys are short, as
 * they are published. It sorts numbers that hold a few bytes of each text at a time, and so makes
 * no object and compares no shared beginning twice.
 */
final class PackedTexts {
  private static final int FIRST_CAPACITY = 16;

  /** So many bytes of a text, and two bits for how many of those it has, fit in half a number. */
  private static final int BYTES_A_STEP = 3;

  private final List<Packed> pages = new ArrayList<>();
  private int[] starts = new int[FIRST_CAPACITY];

  void add(Packed page, int start) {
    if (pages.size() == starts.length) {
      starts = Arrays.copyOf(starts, 2 * starts.length);
    }
    starts[pages.size()] = start;
    pages.add(page);
  }

  /** One value for each text. The records that share one are merged in their order of arrival. */
  <T> Stream<T> inOrder(Function<Unpacker, T> read, BinaryOperator<T> merge) {
    long[] order = LongStream.range(0, pages.size()).toArray();
    BitSet repeats = new BitSet();
    sort(order, 0, order.length, 0, repeats);
    return IntStream.range(0, order.length)
        .filter(place -> !repeats.get(place))
        .mapToObj(
            first -> {
              T merged = read.apply(record(order[first]));
              for (int place = first + 1; repeats.get(place); place++) {
                merged = merge.apply(merged, read.apply(record(order[place])));
              }
              return merged;
            });
  }

  /** Of texts that agree in so many bytes. The lower half of each number is its record's. */
  private void sort(long[] order, int from, int to, int agreed, BitSet repeats) {
    for (int place = from; place < to; place++) {
      order[place] = stepOf(order[place], agreed) << Integer.SIZE | (int) order[place];
    }
    Arrays.sort(order, from, to);
    for (int start = from, end = from + 1; start < to; start = end++) {
      long step = order[start] >>> Integer.SIZE;
      while (end < to && order[end] >>> Integer.SIZE == step) {
        end++;
      }
      boolean textsEnd = (step & 0b11) < BYTES_A_STEP;
      if (textsEnd) {
        repeats.set(start + 1, end);
      } else if (end - start > 1) {
        sort(order, start, end, agreed + BYTES_A_STEP, repeats);
      }
    }
  }

  private long stepOf(long entry, int agreed) {
    Unpacker text = record(entry);
    int length = Math.min(BYTES_A_STEP, text.readInt() - agreed);
    byte[] page = pages.get((int) entry).unwrap();
    long step = 0;
    for (int index = 0; index < BYTES_A_STEP; index++) {
      step =
          step << Byte.SIZE | (index < length ? page[text.position() + agreed + index] & 0xFF : 0);
    }
    return step << 2 | length;
  }

  private Unpacker record(long entry) {
    return new Unpacker(pages.get((int) entry).unwrap(), starts[(int) entry]);
  }
}
