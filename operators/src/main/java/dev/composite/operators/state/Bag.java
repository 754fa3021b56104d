package dev.composite.operators.state;

import dev.composite.packed.Packed;
import dev.composite.packed.Packer;
import dev.composite.packed.Unpacker;
import java.util.function.ObjLongConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Counts of packed items, in byte order. A small bag lies inline in its key's value. One that
 * outgrows a page spills into a B+ tree, whose root stays inline, and it comes back at four fifths
 * of a page. So a change, the least item and the greatest cost a few point reads in a bag of any
 * size, and nothing ever scans RocksDB.
 */
public final class Bag {
  private static final int PAGES_IN_MEMORY = 1_024;

  private static final int BYTES_A_PAGE_OF_ROWS = 512;

  private static final int LEAST_PAGE_ENTRIES = 8;

  /** Most bags stay empty, so they share this root, which never changes. */
  private static final Page NOTHING = new Page(false);

  private final KeyState state;
  private final int pageBytes;
  private Page root;
  private long distinct;
  private int pagesInMemory;

  public Bag(KeyState state, Unpacker unpacker) {
    this(state, unpacker, Integer.MAX_VALUE);
  }

  private Bag(KeyState state, Unpacker unpacker, int pageBytes) {
    this.state = state;
    this.pageBytes = pageBytes;
    distinct = unpacker.readLong();
    root = distinct == 0 ? NOTHING : Page.read(unpacker);
  }

  /**
   * With shorter pages, as a change rewrites its whole page and the next checkpoint carries that.
   */
  public static Bag ofRows(KeyState state, Unpacker unpacker) {
    return new Bag(state, unpacker, BYTES_A_PAGE_OF_ROWS);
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
    if (root == NOTHING) {
      root = new Page(false);
    }
    long before = addUnder(root, item, weight);
    state.countChanged(before, before + weight);
    reshapeRoot();
    limitPagesInMemory();
    return (before + weight > 0 ? 1 : 0) - (before > 0 ? 1 : 0);
  }

  public long count(Packed item) {
    Page page = root;
    while (page.branch) {
      page = child(page, page.floor(item));
    }
    int position = page.floor(item);
    return page.hasAt(position, item) ? page.entries.number(position) : 0;
  }

  /** The least item of a bag that is not empty. */
  public Packed first() {
    Page page = root;
    while (page.branch) {
      page = child(page, 0);
    }
    return page.entries.item(0);
  }

  /** The greatest item of a bag that is not empty. */
  public Packed last() {
    Page page = root;
    while (page.branch) {
      page = child(page, page.entries.size() - 1);
    }
    return page.entries.item(page.entries.size() - 1);
  }

  /** Visits the items whose count is positive, in order, with one page a level in memory. */
  public void forEach(ObjLongConsumer<Packed> visitor) {
    visit(root, visitor);
  }

  /** The least item that is greater than the given one, whatever its count. */
  public @Nullable Packed higher(Packed item) {
    return neighbour(item, 1);
  }

  /** The greatest item that is less than the given one, whatever its count. */
  public @Nullable Packed lower(Packed item) {
    return neighbour(item, -1);
  }

  /** The least item from a bound on whose count is positive. */
  public @Nullable Packed ceiling(Packed bound) {
    Packed item = count(bound) > 0 ? bound : higher(bound);
    while (item != null && count(item) <= 0) {
      item = higher(item);
    }
    return item;
  }

  /** Visits the items from a bound on whose count is positive, in order, until told to stop. */
  public void visitFrom(Packed bound, Predicate<Packed> goesOn) {
    visitFrom(root, bound, goesOn);
  }

  private void visit(Page page, ObjLongConsumer<Packed> visitor) {
    for (int position = 0; position < page.entries.size(); position++) {
      long number = page.entries.number(position);
      if (page.branch) {
        visit(peek(page, position), visitor);
      } else if (number > 0) {
        visitor.accept(page.entries.item(position), number);
      }
    }
  }

  private boolean visitFrom(Page page, Packed bound, Predicate<Packed> goesOn) {
    int floor = page.floor(bound);
    int first = page.branch || page.hasAt(floor, bound) ? floor : floor + 1;
    for (int position = first; position < page.entries.size(); position++) {
      boolean more =
          page.branch
              ? visitFrom(peek(page, position), bound, goesOn)
              : page.entries.number(position) <= 0 || goesOn.test(page.entries.item(position));
      if (!more) {
        return false;
      }
    }
    return true;
  }

  private @Nullable Packed neighbour(Packed item, int direction) {
    Packed found = neighbourUnder(root, item, direction);
    limitPagesInMemory();
    return found;
  }

  private @Nullable Packed neighbourUnder(Page page, Packed item, int direction) {
    int position = page.floor(item);
    if (!page.branch) {
      int next = direction > 0 || page.hasAt(position, item) ? position + direction : position;
      return next >= 0 && next < page.entries.size() ? page.entries.item(next) : null;
    }
    Packed found = null;
    for (;
        found == null && position >= 0 && position < page.entries.size();
        position += direction) {
      found = neighbourUnder(child(page, position), item, direction);
    }
    return found;
  }

  private void limitPagesInMemory() {
    if (pagesInMemory > PAGES_IN_MEMORY) {
      saveChildren(root);
    }
  }

  /** Returns the item's count before. */
  private long addUnder(Page page, Packed item, long weight) {
    int position = page.floor(item);
    if (!page.branch) {
      return addToLeaf(page, position, item, weight);
    }
    Page child = child(page, position);
    long before = addUnder(child, item, weight);
    if (child.entries.size() == 0) {
      page.children.remove(page.entries.number(position));
      state.removePage(page.entries.number(position));
      page.entries.remove(position);
      page.changed = true;
    } else if (child.entries.size() > capacity(child)) {
      child.changed = true;
      adopt(page, position + 1, child.split());
    }
    return before;
  }

  private long addToLeaf(Page leaf, int position, Packed item, long weight) {
    leaf.changed = true;
    if (!leaf.hasAt(position, item)) {
      leaf.entries.insert(position + 1, item, weight);
      distinct++;
      return 0;
    }
    long before = leaf.entries.number(position);
    leaf.entries.setNumber(position, before + weight);
    if (before + weight == 0) {
      leaf.entries.remove(position);
      distinct--;
    }
    return before;
  }

  private void reshapeRoot() {
    Page earlier = root;
    if (root.entries.size() > capacity(root)) {
      root = new Page(true);
      adopt(root, 0, earlier.split());
      adopt(root, 0, earlier);
    } else if (root.branch && distinct <= capacity(root) * 4L / 5) {
      root = new Page(false);
      reclaim(earlier);
    }
  }

  /** The entries that a page may have, which are fewer if they are long. */
  private int capacity(Page page) {
    int fitting = pageBytes / Math.max(1, page.entries.meanItemBytes());
    return Math.min(state.pageEntries(), Math.max(LEAST_PAGE_ENTRIES, fitting));
  }

  /** Moves all that is under a page into the root. */
  private void reclaim(Page page) {
    if (!page.branch) {
      page.entries.moveTail(0, root.entries);
      return;
    }
    for (int position = 0; position < page.entries.size(); position++) {
      reclaim(child(page, position));
      state.removePage(page.entries.number(position));
    }
  }

  private void adopt(Page parent, int position, Page child) {
    long id = state.newPageId();
    parent.entries.insert(position, child.entries.item(0), id);
    parent.children.put(id, child);
    parent.changed = true;
    child.changed = true;
    pagesInMemory++;
  }

  private Page child(Page parent, int position) {
    return parent.children.computeIfAbsent(
        parent.entries.number(position),
        id -> {
          pagesInMemory++;
          return state.loadPage(id);
        });
  }

  /** A child that does not stay in memory. */
  private Page peek(Page parent, int position) {
    long id = parent.entries.number(position);
    Page child = parent.children.get(id);
    return child != null ? child : state.loadPage(id);
  }

  private void saveChildren(Page page) {
    pagesInMemory = 0;
    if (page.branch) {
      page.children.forEach(
          (id, child) -> {
            saveChildren(child);
            if (child.changed) {
              state.savePage(id, child);
            }
          });
      page.children.clear();
    }
  }
}
