package dev.composite.operators.state;

import dev.composite.operators.codec.NumberedItems;
import dev.composite.packed.Packed;
import dev.composite.packed.Packer;
import dev.composite.packed.Unpacker;
import java.util.HashMap;
import java.util.Map;

/**
 * A node of a {@link Bag}'s tree. In a leaf, each entry is an item and its count. In a branch, it
 * is the least item that belongs under a child, and that child's page id.
 */
final class Page {
  final boolean branch;
  final NumberedItems entries;

  /** A branch's children by page id, while they are in memory. */
  final Map<Long, Page> children;

  boolean changed;

  Page(boolean branch) {
    this(branch, new NumberedItems());
  }

  private Page(boolean branch, NumberedItems entries) {
    this.branch = branch;
    this.entries = entries;
    children = branch ? new HashMap<>() : Map.of();
  }

  static Page read(Unpacker unpacker) {
    return new Page(unpacker.readBoolean(), NumberedItems.read(unpacker));
  }

  void write(Packer packer) {
    packer.writeBoolean(branch);
    entries.write(packer);
  }

  /** The position of the last entry that is not greater than the item; -1 if there is none. */
  int floor(Packed item) {
    // A branch's first entry takes all that is less than its second, whatever its own item.
    int low = branch ? 1 : 0;
    int high = entries.size() - 1;
    while (low <= high) {
      int middle = (low + high) >>> 1;
      if (entries.compareItem(middle, item) <= 0) {
        low = middle + 1;
      } else {
        high = middle - 1;
      }
    }
    return high;
  }

  boolean hasAt(int position, Packed item) {
    return position >= 0 && entries.compareItem(position, item) == 0;
  }

  /** Moves the upper half of the entries to a new page. */
  Page split() {
    Page sibling = new Page(branch);
    entries.moveTail(entries.size() / 2, sibling.entries);
    for (int position = 0; branch && position < sibling.entries.size(); position++) {
      long id = sibling.entries.number(position);
      Page child = children.remove(id);
      if (child != null) {
        sibling.children.put(id, child);
      }
    }
    return sibling;
  }
}
