package dev.composite.store;

import dev.composite.config.value.Texts;
import dev.composite.config.value.Value;
import java.util.Comparator;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Finds rows that have a text in a cell, in any letter case. Nothing is in every row. */
public final class RowSearch {
  private static final Pattern PLAIN_RUN = Pattern.compile("[a-z0-9 .,:@-]+");

  private final String sought;

  public RowSearch(String text) {
    sought = Texts.fold(text);
  }

  public boolean matches(List<Value> values) {
    return sought.isEmpty()
        || values.stream().anyMatch(value -> Texts.fold(value.text()).contains(sought));
  }

  /**
   * A LIKE pattern that the stored cells of every match have, so that the database can pass over
   * most other rows.
   */
  String pattern() {
    return "%"
        + PLAIN_RUN
            .matcher(sought)
            .results()
            .map(MatchResult::group)
            .max(Comparator.comparingInt(String::length))
            .orElse("")
        + "%";
  }
}
