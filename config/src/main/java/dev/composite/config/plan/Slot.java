package dev.composite.config.plan;

import java.io.Serializable;
import java.util.stream.Stream;

/** Where a field is in a joined row: its source, and its position among that source's fields. */
public record Slot(int source, int position) implements Serializable {
  /** A bit for each source that has one of the slots. */
  static long sourcesOf(Stream<Slot> slots) {
    return slots.mapToLong(slot -> 1L << slot.source).reduce(0, (all, one) -> all | one);
  }
}
