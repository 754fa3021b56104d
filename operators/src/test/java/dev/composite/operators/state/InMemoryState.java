package dev.composite.operators.state;

import dev.composite.packed.Packed;
import java.util.HashMap;
import java.util.Map;

/** One key's state on the heap, which counts how often its pages are touched. */
public final class InMemoryState implements PagedState {
  final Map<Long, Packed> pages = new HashMap<>();
  private Packed value;
  private int pageAccesses;

  public int bytesInPages() {
    return pages.values().stream().mapToInt(Packed::size).sum();
  }

  int takePageAccesses() {
    int accesses = pageAccesses;
    pageAccesses = 0;
    return accesses;
  }

  @Override
  public Packed value() {
    return value;
  }

  @Override
  public void setValue(Packed other) {
    value = other;
  }

  @Override
  public Packed page(long id) {
    pageAccesses++;
    return pages.get(id);
  }

  @Override
  public void setPage(long id, Packed page) {
    pageAccesses++;
    pages.compute(id, (unused, old) -> page);
  }
}
