package dev.composite.config.value;

import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** The names of a record's fields. A name matches exactly, or else loosely if only one fits. */
public final class FieldNames {
  public static final int ABSENT = -1;

  private static final Pattern SPACES = Pattern.compile("[\\s\\u00A0]+");

  public static final FieldNames NONE = new FieldNames(List.of());

  private final List<String> names;
  private final Map<String, Integer> exact = new HashMap<>();
  private final Map<String, Integer> loose = new HashMap<>();

  /** Only the names with spaces inside, without them. */
  private final Map<String, Integer> closedUp = new HashMap<>();

  public FieldNames(List<String> names) {
    this.names = List.copyOf(names);
    for (int position = 0; position < names.size(); position++) {
      exact.put(names.get(position), position);
      String folded = Texts.fold(names.get(position));
      loose.merge(folded, position, (first, second) -> ABSENT);
      if (hasSpace(folded)) {
        closedUp.merge(withoutSpaces(folded), position, (first, second) -> ABSENT);
      }
    }
  }

  /** A name without its case and its spacing, line breaks included. */
  public static String loosest(String name) {
    return withoutSpaces(Texts.fold(name));
  }

  public List<String> names() {
    return names;
  }

  /** This object if it has those names, so that a run of like records shares one. */
  public FieldNames reusedFor(Collection<String> wanted) {
    boolean isSame = wanted.size() == names.size();
    Iterator<String> next = wanted.iterator();
    for (int position = 0; isSame && position < names.size(); position++) {
      isSame = names.get(position).equals(next.next());
    }
    return isSame ? this : new FieldNames(List.copyOf(wanted));
  }

  /** The position of the field that a name means, or {@link #ABSENT}. */
  public int find(String name) {
    Integer position = exact.get(name);
    if (position != null) {
      return position;
    }
    String folded = Texts.fold(name);
    position = loose.get(folded);
    return position != null ? position : findClosedUp(withoutSpaces(folded));
  }

  public boolean has(String name) {
    return find(name) != ABSENT;
  }

  private int findClosedUp(String name) {
    Integer withSpaces = closedUp.get(name);
    if (withSpaces == null) {
      return loose.getOrDefault(name, ABSENT);
    }
    return loose.containsKey(name) ? ABSENT : withSpaces;
  }

  private static String withoutSpaces(String name) {
    return hasSpace(name) ? SPACES.matcher(name).replaceAll("") : name;
  }

  private static boolean hasSpace(String name) {
    for (int index = 0; index < name.length(); index++) {
      if (name.charAt(index) <= ' ' || name.charAt(index) == '\u00A0') {
        return true;
      }
    }
    return false;
  }
}
