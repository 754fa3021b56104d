package dev.composite.config.value;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The names of a record's fields. A name matches exactly, or else loosely if only one fits. */
public final class FieldNames {
  public static final int ABSENT = -1;

  private final List<String> names;
  private final Map<String, Integer> exact = new HashMap<>();
  private final Map<String, Integer> loose = new HashMap<>();

  public FieldNames(List<String> names) {
    this.names = List.copyOf(names);
    for (int position = 0; position < names.size(); position++) {
      exact.put(names.get(position), position);
      loose.merge(Texts.fold(names.get(position)), position, (first, second) -> ABSENT);
    }
  }

  public List<String> names() {
    return names;
  }

  /** The position of the field that a name means, or {@link #ABSENT}. */
  public int find(String name) {
    Integer position = exact.get(name);
    return position != null ? position : loose.getOrDefault(Texts.fold(name), ABSENT);
  }

  public boolean has(String name) {
    return find(name) != ABSENT;
  }
}
