package dev.composite.config.definition;

import java.lang.reflect.Constructor;
import java.lang.reflect.RecordComponent;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Function;
import org.apache.commons.lang3.function.Failable;
import org.jspecify.annotations.Nullable;

/** Makes and reads the records that YAML is bound to, by the names of their components. */
public final class Records {
  /** Java makes them anew for each call, and parses their annotations again. */
  private static final ClassValue<List<RecordComponent>> COMPONENTS =
      new ClassValue<>() {
        @Override
        protected List<RecordComponent> computeValue(Class<?> record) {
          return List.of(record.getRecordComponents());
        }
      };

  private Records() {}

  public static List<RecordComponent> componentsOf(Class<?> record) {
    return COMPONENTS.get(record);
  }

  /** The components that are set: neither null, nor an empty list or map. */
  public static NavigableMap<String, Object> valuesOf(Record record) {
    NavigableMap<String, Object> values = new TreeMap<>();
    for (RecordComponent component : componentsOf(record.getClass())) {
      Object value = Failable.get(() -> component.getAccessor().invoke(record));
      if (value != null && !value.equals(unset(component))) {
        values.put(component.getName(), value);
      }
    }
    return values;
  }

  /** The components that are not named are unset. */
  static <T> T of(Class<T> type, Map<String, Object> values) {
    return create(type, component -> values.getOrDefault(component.getName(), unset(component)));
  }

  static <T> T create(Class<T> type, Function<RecordComponent, @Nullable Object> values) {
    List<RecordComponent> components = componentsOf(type);
    try {
      Constructor<T> canonical =
          type.getDeclaredConstructor(
              components.stream().map(RecordComponent::getType).toArray(Class<?>[]::new));
      canonical.setAccessible(true);
      return canonical.newInstance(components.stream().map(values).toArray());
    } catch (ReflectiveOperationException unexpected) {
      throw new LinkageError("Cannot create " + type, unexpected);
    }
  }

  static @Nullable Object unset(RecordComponent component) {
    if (component.getType() == List.class) {
      return List.of();
    }
    return component.getType() == Map.class ? Map.of() : null;
  }
}
