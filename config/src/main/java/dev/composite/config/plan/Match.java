package dev.composite.config.plan;

import dev.composite.config.value.Coercion;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Fields that must be equal: one from each of several sources, in source order. */
record Match(List<Slot> slots, Coercion coercion) {

  @Nullable Slot slotOf(int source) {
    return slots.stream().filter(slot -> slot.source() == source).findFirst().orElse(null);
  }

  List<Slot> before(int source) {
    return slots.stream().filter(slot -> slot.source() < source).toList();
  }

  /** Whether the source is joined on this entry: it names the source and an earlier one. */
  boolean joins(int source) {
    return slotOf(source) != null && !before(source).isEmpty();
  }
}
