package dev.composite.operators.state;

import static java.util.Objects.requireNonNull;

import dev.composite.packed.Packed;
import dev.composite.packed.Packer;
import dev.composite.packed.Unpacker;
import java.util.function.Consumer;

/**
 * Loads and saves the current key's packed value, and lends pages to its {@link Bag}s. A key whose
 * value is all zeros holds nothing, and leaves the state.
 */
public final class KeyState {
  private final PagedState keyedState;
  private final int pageEntries;
  private final Packer valuePacker = new Packer();
  private final Packer pagePacker = new Packer();
  private long pagesMade;
  private boolean stored;
  private long negativeCounts;

  public KeyState(PagedState keyedState, int pageEntries) {
    this.keyedState = keyedState;
    this.pageEntries = pageEntries;
  }

  public Unpacker load() {
    Packed value = keyedState.value();
    stored = value != null;
    Unpacker unpacker = value == null ? Unpacker.ofZeros() : value.unpack();
    pagesMade = unpacker.readLong();
    return unpacker;
  }

  public void save(Consumer<Packer> writeContent) {
    valuePacker.clear().writeLong(pagesMade);
    int contentStart = valuePacker.size();
    writeContent.accept(valuePacker);
    if (!valuePacker.hasOnlyZerosFrom(contentStart)) {
      keyedState.setValue(valuePacker.pack());
    } else if (stored) {
      keyedState.setValue(null);
    }
  }

  /**
   * The halves of an update may arrive in either order, so a count may dip below zero inside a
   * window. At a window's end that means a change was lost, and the table would be wrong.
   */
  public void checkBalanced() {
    if (negativeCounts != 0) {
      throw new IllegalStateException(
          negativeCounts
              + " rows were removed that had never been added. This is a fault in Composite Tables."
              + " Nothing wrong was published; `composite recompute` rebuilds the table.");
    }
  }

  int pageEntries() {
    return pageEntries;
  }

  long newPageId() {
    return ++pagesMade;
  }

  Page loadPage(long id) {
    return Page.read(requireNonNull(keyedState.page(id), "A page of state is missing").unpack());
  }

  void savePage(long id, Page page) {
    page.write(pagePacker.clear());
    keyedState.setPage(id, pagePacker.pack());
  }

  void removePage(long id) {
    keyedState.setPage(id, null);
  }

  void countChanged(long before, long after) {
    negativeCounts += (after < 0 ? 1 : 0) - (before < 0 ? 1 : 0);
  }
}
