package dev.composite.config.plan;

import static java.util.Objects.requireNonNullElse;

import dev.composite.config.value.Value;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A field that one of several sources gives: the first of them that has the row. */
public record FieldRef(List<Slot> slots) implements Serializable {

  static final FieldRef NONE = new FieldRef(List.of());

  /** The value, or null where none of the sources has the row. */
  public @Nullable Value find(SourceValues row) {
    for (int index = 0; index < slots.size(); index++) {
      Slot slot = slots.get(index);
      if (row.has(slot.source())) {
        return row.value(slot);
      }
    }
    return null;
  }

  public Value read(SourceValues row) {
    return requireNonNullElse(find(row), Value.EMPTY);
  }

  public long sources() {
    return Slot.sourcesOf(slots.stream());
  }
}
