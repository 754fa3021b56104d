package dev.composite.config.plan;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.composite.config.definition.AffectsRows;
import dev.composite.config.definition.ColumnDefinition;
import dev.composite.config.definition.Definition;
import dev.composite.config.definition.Kind;
import dev.composite.config.definition.SourceDefinition;
import dev.composite.config.value.Keys;
import dev.composite.config.value.Value;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Tells whether two definitions compute the same table from the same state. */
final class Fingerprints {
  /** Any other record is the value of one of their properties, and counts whole if that does. */
  private static final Set<Class<?>> MIXED =
      Set.of(Definition.class, SourceDefinition.class, ColumnDefinition.class);

  private Fingerprints() {}

  /** Only what is set counts, so a property that a later version adds changes no fingerprint. */
  static Fingerprint of(Definition definition) {
    NavigableMap<String, Object> properties = properties(definition);
    String current = Keys.sha256(describe(properties));
    if (!definition.notices().isEmpty()) {
      properties.put("notices", definition.notices());
    }
    return new Fingerprint(current, Keys.sha256(describe(properties)));
  }

  /** The same for as long as the same sources meet, and multiply, in the same way. */
  static String ofJoin(Definition definition, List<SourcePlan> sources) {
    List<Object> parts = new ArrayList<>(List.of(requireNonNull(definition.join())));
    for (SourcePlan source : sources) {
      parts.add(
          List.of(
              source.alias(),
              String.valueOf(definition.sources().get(source.index()).join()),
              source.onlySummarised()));
    }
    return Keys.sha256(describe(parts));
  }

  private static String describe(Object part) {
    if (part instanceof Record record) {
      return describe(properties(record));
    }
    if (part instanceof Map<?, ?> map) {
      return map.entrySet().stream()
          .map(entry -> describe(entry.getKey()) + ":" + describe(entry.getValue()))
          .collect(joining(",", "{", "}"));
    }
    if (part instanceof List<?> list) {
      return list.stream().map(Fingerprints::describe).collect(joining(",", "[", "]"));
    }
    return Keys.of(List.of(Value.of(part.toString())));
  }

  private static NavigableMap<String, Object> properties(Record record) {
    NavigableMap<String, Object> properties = new TreeMap<>();
    for (RecordComponent component : Kind.componentsOf(record.getClass())) {
      Object value = affectsRows(component) ? valueOf(component, record) : null;
      if (value != null && !value.equals(List.of()) && !value.equals(Map.of())) {
        properties.put(component.getName(), value);
      }
    }
    if (record instanceof Kind) {
 properties.remove("connectors");
 }
    if (record instanceof SourceDefinition source) {
      properties.remove("settings");
      properties.putAll(source.settings().values());
      // Released fingerprints have a format's name in capitals.
      properties.computeIfPresent(
          "format", (name, format) -> format.toString().toUpperCase(Locale.ROOT));
    }
    return properties;
  }

  private static boolean affectsRows(RecordComponent property) {
    AffectsRows declared = property.getAnnotation(AffectsRows.class);
    if (declared == null && MIXED.contains(property.getDeclaringRecord())) {
      throw new IllegalStateException(property + " must declare whether it affects rows");
    }
    return declared == null || declared.value();
  }

  private static @Nullable Object valueOf(RecordComponent component, Record record) {
    try {
      return component.getAccessor().invoke(record);
    } catch (ReflectiveOperationException unexpected) {
      throw new LinkageError("Cannot read " + component, unexpected);
    }
  }
}
