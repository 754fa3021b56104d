package dev.composite.operators.codec;

import dev.composite.packed.Packed;
import dev.composite.packed.Unpacker;
import java.util.ArrayList;
import java.util.List;

/**
 * Packed records, sorted into one run for each key. None is unpacked until its key is asked for, so
 * a large number of them costs the garbage collector nothing. Keys count from zero, as they first
 * came.
 */
public final class RecordsByKey<T> {
  /** Takes some of one key's records. */
  public interface SliceVisitor<T> {
    void accept(List<T> slice, boolean isLast);
  }

  private final KeyedCodec<T> codec;
  private final KeyNumbers keys;
  private final byte[] sorted;

  /** Where each key's run ends, and so the next begins. */
  private final int[] ends;

  public RecordsByKey(KeyedCodec<T> codec, List<Packed> pages, int count) {
    this.codec = codec;
    keys = new KeyNumbers(count);
    sorted = new byte[pages.stream().mapToInt(Packed::size).sum()];
    ends = new int[count + 1];
    int[] keyOf = new int[count];
    int[] lengthOf = new int[count];
    int record = 0;
    for (Packed page : pages) {
      record = measure(page, record, keyOf, lengthOf);
    }
    for (int key = 1; key < keys.count(); key++) {
      ends[key] += ends[key - 1];
    }
    record = 0;
    for (Packed page : pages) {
      record = distribute(page, record, keyOf, lengthOf);
    }
  }

  public int keyCount() {
    return keys.count();
  }

  public String key(int key) {
    return new Unpacker(sorted, startOf(key)).readText();
  }

  /** In their order of arrival. The caller may change the list. */
  public List<T> records(int key) {
    return read(key(key), new Unpacker(sorted, startOf(key)), ends[key], Integer.MAX_VALUE);
  }

  /** The same, at most so many at a time. Unpacked, they take ten times the memory. */
  public void forEachSlice(int key, int most, SliceVisitor<T> visitor) {
    String text = key(key);
    for (Unpacker run = new Unpacker(sorted, startOf(key)); run.position() < ends[key]; ) {
      List<T> slice = read(text, run, ends[key], most);
      visitor.accept(slice, /* isLast= */ run.position() == ends[key]);
    }
  }

  public boolean has(String key) {
    return keys.has(key);
  }

  private List<T> read(String key, Unpacker run, int end, int most) {
    List<T> records = new ArrayList<>();
    while (run.position() < end && records.size() < most) {
      run.skipSized();
      records.add(codec.readAfter(key, run));
    }
    return records;
  }

  private int startOf(int key) {
    return key == 0 ? 0 : ends[key - 1];
  }

  /** Adds each record's length to the place of the key after its own. */
  private int measure(Packed page, int first, int[] keyOf, int[] lengthOf) {
    int record = first;
    for (Unpacker records = page.unpack(); records.hasMore(); record++) {
      int start = records.position();
      codec.skip(records);
      keyOf[record] = keys.numberOf(page.unwrap(), start);
      lengthOf[record] = records.position() - start;
      ends[keyOf[record] + 1] += lengthOf[record];
    }
    return record;
  }

  /** Each run's end moves up from its start. */
  private int distribute(Packed page, int first, int[] keyOf, int[] lengthOf) {
    int record = first;
    for (int start = 0; start < page.size(); start += lengthOf[record++]) {
      System.arraycopy(page.unwrap(), start, sorted, ends[keyOf[record]], lengthOf[record]);
      ends[keyOf[record]] += lengthOf[record];
    }
    return record;
  }
}
