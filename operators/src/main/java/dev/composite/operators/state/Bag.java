package dev.composite.operators.state;

import static java.util.Objects.requireNonNull;

import dev.composite.operators.codec.Packed;
import dev.composite.operators.codec.Packer;
import dev.composite.operators.codec.Unpacker;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ObjLongConsumer;

/**
 * Counts of packed items, in byte order. A small bag lies inline in its key's value. One that
 * outgrows a page spills into a B+ tree, whose root stays inline, and it comes back at four fifths
 * of a page. So a change, the least item and the greatest cost a few point reads in a bag of any
 * size, and nothing ever scans RocksDB.
 */
public final class Bag {
  private static final int PAGES_IN_MEMORY = 1_024;

  private final KeyState state;
  private Page root;
  private long distinct;
  private int pagesInMemory;

  public Bag(KeyState state, Unpacker unpacker) {
    this.state = state;
    distinct = unpacker.readLong();
    root = distinct == 0 ? new Page(false, new ArrayList<>()) : Page.read(unpacker);
  }

  /** Writes the inline part, and saves the pages that changed. */
  public void write(Packer packer) {
    packer.writeLong(distinct);
    if (distinct > 0) {
      saveChildren(root);
      root.write(packer);
    }
  }

  public long distinct() {
    return distinct;
  }

  public boolean isEmpty() {
    return distinct == 0;
  }

  /**
   * Adds to an item's count, which may go below zero.
   *
   * @return 1 if the count became positive, -1 if it ceased to be, else 0
   */
  public int add(Packed item, long weight) {
    if (weight == 0) {
      return 0;
    }
    long before = addUnder(root, item, weight);
    state.countChanged(before, before + weight);
    reshapeRoot();
    if (pagesInMemory > PAGES_IN_MEMORY) {
      saveChildren(root);
    }
    return (before + weight > 0 ? 1 : 0) - (before > 0 ? 1 : 0);
  }

  public long count(Packed item) {
    Page page = root;
    while (page.branch) {
      page = child(page.entries.get(page.floor(item)));
    }
    int position = page.floor(item);
    return position >= 0 && page.entries.get(position).item.equals(item)
        ? page.entries.get(position).number
        : 0;
  }

  /** The least item of a bag that is not empty. */
  public Packed first() {
    Page page = root;
    while (page.branch) {
      page = child(page.entries.get(0));
    }
    return page.entries.get(0).item;
  }

  /** The greatest item of a bag that is not empty. */
  public Packed last() {
    Page page = root;
    while (page.branch) {
      page = child(page.entries.get(page.entries.size() - 1));
    }
    return page.entries.get(page.entries.size() - 1).item;
  }

  /** Visits the items whose count is positive, in order, with one page a level in memory. */
  public void forEach(ObjLongConsumer<Packed> visitor) {
    visit(root, visitor);
  }

  private void visit(Page page, ObjLongConsumer<Packed> visitor) {
    for (Page.Entry entry : page.entries) {
      if (page.branch) {
        visit(entry.child != null ? entry.child : load(entry), visitor);
      } else if (entry.number > 0) {
        visitor.accept(entry.item, entry.number);
      }
    }
  }

  /** Returns the item's count before. */
  private long addUnder(Page page, Packed item, long weight) {
    int position = page.floor(item);
    if (!page.branch) {
      return addToLeaf(page, position, item, weight);
    }
    Page.Entry entry = page.entries.get(position);
    Page child = child(entry);
    long before = addUnder(child, item, weight);
    if (child.entries.isEmpty()) {
      state.shelf().setPage(entry.number, null);
      page.entries.remove(position);
      page.changed = true;
    } else if (child.entries.size() > state.pageEntries()) {
      page.entries.add(position + 1, adopt(child.split()));
      page.changed = true;
    }
    return before;
  }

  private long addToLeaf(Page leaf, int position, Packed item, long weight) {
    leaf.changed = true;
    if (position < 0 || !leaf.entries.get(position).item.equals(item)) {
      leaf.entries.add(position + 1, new Page.Entry(item, weight));
      distinct++;
      return 0;
    }
    Page.Entry entry = leaf.entries.get(position);
    entry.number += weight;
    if (entry.number == 0) {
      leaf.entries.remove(position);
      distinct--;
    }
    return entry.number - weight;
  }

  private void reshapeRoot() {
    if (root.entries.size() > state.pageEntries()) {
      Page upper = root.split();
      root = new Page(true, new ArrayList<>(List.of(adopt(root), adopt(upper))));
    } else if (root.branch && distinct <= state.pageEntries() * 4L / 5) {
      List<Page.Entry> inline = new ArrayList<>();
      reclaim(root, inline);
      root = new Page(false, inline);
    }
  }

  private void reclaim(Page page, List<Page.Entry> inline) {
    if (!page.branch) {
      inline.addAll(page.entries);
      return;
    }
    for (Page.Entry entry : page.entries) {
      reclaim(child(entry), inline);
      state.shelf().setPage(entry.number, null);
    }
  }

  private Page.Entry adopt(Page child) {
    Page.Entry entry = new Page.Entry(child.entries.get(0).item, state.newPageId());
    entry.child = child;
    child.changed = true;
    pagesInMemory++;
    return entry;
  }

  private Page child(Page.Entry entry) {
    if (entry.child == null) {
      entry.child = load(entry);
      pagesInMemory++;
    }
    return entry.child;
  }

  private Page load(Page.Entry entry) {
    return Page.read(
        requireNonNull(state.shelf().page(entry.number), "A page of state is missing").unpack());
  }

  private void saveChildren(Page page) {
    pagesInMemory = 0;
    for (Page.Entry entry : page.entries) {
      Page child = entry.child;
      if (child != null) {
        saveChildren(child);
        if (child.changed) {
          Packer packer = new Packer();
          child.write(packer);
          state.shelf().setPage(entry.number, packer.pack());
        }
        entry.child = null;
      }
    }
  }
}
