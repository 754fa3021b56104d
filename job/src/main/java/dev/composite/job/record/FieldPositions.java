package dev.composite.job.record;

import dev.composite.config.value.FieldNames;
import dev.composite.config.value.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where some fields are in each record, without a look-up for those that are like the last. */
final class FieldPositions {
  private final List<String> fields;
  private final int[] positions;
  private @Nullable FieldBinding boundTo;

  FieldPositions(Collection<String> fields) {
    this.fields = List.copyOf(fields);
    positions = new int[fields.size()];
  }

  /** In the order of the fields. It holds until the next call. */
  int[] in(FieldBinding binding) {
    if (!binding.equals(boundTo)) {
      boundTo = binding;
      Arrays.setAll(positions, field -> binding.position(fields.get(field)));
    }
    return positions;
  }

  /** A field that is absent is empty. The caller may change the list. */
  List<Value> read(FieldBinding binding, Value[] values) {
    List<Value> read = new ArrayList<>(positions.length);
    for (int position : in(binding)) {
      read.add(position == FieldNames.ABSENT ? Value.EMPTY : values[position]);
    }
    return read;
  }
}
