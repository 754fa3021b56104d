package dev.composite.operators.state;

import dev.composite.operators.codec.Packed;
import dev.composite.operators.codec.Packer;
import dev.composite.operators.codec.Unpacker;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A node of a {@link Bag}'s tree. In a leaf, each entry is an item and its count. In a branch, it
 * is the least item that belongs under a child, and that child's page id.
 */
final class Page {
  static final class Entry {
    final Packed item;
    long number;

    /** The child, while it is in memory. */
    @Nullable Page child;

    Entry(Packed item, long number) {
      this.item = item;
      this.number = number;
    }
  }

  final boolean branch;
  final List<Entry> entries;
  boolean changed;

  Page(boolean branch, List<Entry> entries) {
    this.branch = branch;
    this.entries = entries;
  }

  static Page read(Unpacker unpacker) {
    return new Page(
        unpacker.readBoolean(),
        unpacker.readList(() -> new Entry(unpacker.readPacked(), unpacker.readLong())));
  }

  void write(Packer packer) {
    packer.writeBoolean(branch);
    packer.writeLong(entries.size());
    for (Entry entry : entries) {
      packer.writePacked(entry.item);
      packer.writeLong(entry.number);
    }
  }

  /** The position of the last entry that is not greater than the item; -1 if there is none. */
  int floor(Packed item) {
    // A branch's first entry takes all that is less than its second, whatever its own item.
    int low = branch ? 1 : 0;
    int high = entries.size() - 1;
    while (low <= high) {
      int middle = (low + high) >>> 1;
      if (entries.get(middle).item.compareTo(item) <= 0) {
        low = middle + 1;
      } else {
        high = middle - 1;
      }
    }
    return high;
  }

  /** Moves the upper half of the entries to a new page. */
  Page split() {
    List<Entry> upper = entries.subList(entries.size() / 2, entries.size());
    Page sibling = new Page(branch, new ArrayList<>(upper));
    upper.clear();
    return sibling;
  }
}
