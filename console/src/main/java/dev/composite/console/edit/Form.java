package dev.composite.console.edit;

import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * The fields that an editor's form has sent, and the button that sent it. A button's value is a
 * verb, a colon, and what it acts on.
 */
public record Form(UnaryOperator<String> fields) {
  public String get(String name) {
    return fields.apply(name).strip();
  }

  public String get(String name, int row) {
    return get(name + "-" + row);
  }

  public boolean asks(String verb) {
    return get("action").split(":", 2)[0].equals(verb);
  }

  public String object() {
    String action = fields.apply("action");
    return action.substring(action.indexOf(':') + 1);
  }

  /** Carries out `up`, `down` and `remove` on the row that the button names. */
  <T> void rearrange(List<T> rows) {
    int row = object().matches("\\d{1,6}") ? Integer.parseInt(object()) : rows.size();
    if (row >= rows.size()) {
      return;
    }
    if (asks("remove")) {
      rows.remove(row);
    } else if (asks("up") && row > 0) {
      Collections.swap(rows, row, row - 1);
    } else if (asks("down") && row + 1 < rows.size()) {
      Collections.swap(rows, row, row + 1);
    }
  }

  /** The name itself if it is free, else with the first number that makes it so. */
  static String unused(String name, Collection<String> taken) {
    String candidate = name;
    for (int number = 2; taken.contains(candidate); number++) {
      candidate = name + "_" + number;
    }
    return candidate;
  }
}
