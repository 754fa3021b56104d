package dev.composite.job.record;

import dev.composite.config.plan.Shaping;
import dev.composite.config.value.FieldNames;
import dev.composite.config.value.FieldType;
import dev.composite.config.value.Limits;
import dev.composite.config.value.Schema;
import dev.composite.spi.ConnectorException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What is known of a source's rows so far: their fields, the types that were declared, and what was
 * assumed.
 */
final class SeenFields {
  private static final int FILES_WITH_ASSUMPTIONS = 10;

  private final Shaping shaping;
  private final Set<String> names = new LinkedHashSet<>();
  private final Map<String, FieldType> types = new HashMap<>();
  private final List<String> assumptions = new ArrayList<>();
  private long declarations;
  private @Nullable FieldBinding lastBinding;

  SeenFields(Shaping shaping) {
    this.shaping = shaping;
  }

  Schema schema(List<String> alsoAssumed, Map<String, String> currencies) {
    return new Schema(
        List.copyOf(names),
        Map.copyOf(types),
        Stream.concat(assumptions.stream(), alsoAssumed.stream()).toList(),
        currencies);
  }

  long changes() {
    return names.size() + declarations;
  }

  void assume(String name, List<String> assumed) {
    if (!assumed.isEmpty() && assumptions.size() < FILES_WITH_ASSUMPTIONS) {
      assumptions.add(name + ": " + String.join(", ", assumed) + ".");
    }
  }

  /** The definition's own types go before those of the source. */
  void declare(FieldNames fields, Map<String, FieldType> declared) {
    FieldBinding binding = bind(fields);
    declarations++;
    for (int position = 0; position < fields.names().size(); position++) {
      FieldType type = declared.get(fields.names().get(position));
      if (type != null) {
        types.put(binding.names().get(position), type);
      }
    }
    Stream.concat(
            shaping.types().keySet().stream().map(binding::position),
            shaping.computed().keySet().stream().map(binding::computedPosition))
        .filter(position -> position != FieldNames.ABSENT)
        .forEach(position -> types.remove(binding.names().get(position)));
  }

  FieldBinding bind(FieldNames fields) {
    if (lastBinding == null || !lastBinding.isFor(fields)) {
      lastBinding = new FieldBinding(fields, shaping);
      names.addAll(lastBinding.names());
      if (names.size() > Limits.RECORD_FIELDS) {
        throw ConnectorException.misconfigured(
            "Its records have more than the limit of 16,384 different fields between them. Keep"
                + " such data in an array, not in the names of fields.");
      }
    }
    return lastBinding;
  }
}
