package dev.composite.store.rows;

import dev.composite.config.value.Readings;
import dev.composite.config.value.Texts;
import dev.composite.config.value.Value;
import java.util.Comparator;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds rows that have a text in a cell, in any letter case. Nothing is in every row. */
final class RowSearch {
  private static final Pattern PLAIN_RUN = Pattern.compile("[a-z0-9 .,:@-]+");

  private final String sought;

  /**
   * A number or a date as it is stored, which may differ from how it is shown; any other text as it
   * is. Where 1,000 could be either, it is a thousand.
   */
  private final String stored;

  RowSearch(String text) {
    sought = Texts.fold(text);
    Readings readings = Readings.of(Value.of(text));
    Value meaning =
        readings.hasTwo() && readings.isNumber() ? readings.usual() : readings.certain();
    stored = meaning == null ? sought : meaning.text();
  }

  boolean matches(List<Value> values) {
    return sought.isEmpty()
        || values.stream()
            .anyMatch(
                value ->
                    Texts.fold(value.text()).contains(sought)
                        || (!(value instanceof Value.Text) && value.text().equals(stored)));
  }

  /**
   * False only if a row with these stored cells cannot match, which is far quicker to tell than to
   * parse them.
   */
  boolean mayMatch(String cells) {
    if (sought.isEmpty()
        || cells.indexOf('\\') >= 0
        || (!stored.equals(sought) && cells.contains(stored))) {
      return true;
    }
    String folded = Texts.fold(cells);
    for (int found = folded.indexOf(sought);
        found >= 0;
        found = folded.indexOf(sought, found + 1)) {
      int quote = folded.indexOf('"', found);
      boolean inAName =
          quote > 0 && folded.startsWith("\":", quote) && folded.charAt(quote - 1) != ',';
      if (!inAName) {
        return true;
      }
    }
    return false;
  }

  /**
   * A LIKE pattern that the stored cells of every match have, so that the database can pass over
   * most other rows.
   */
  String pattern() {
    Stream<String> runs =
        PLAIN_RUN.matcher(sought.contains(stored) ? stored : "").results().map(MatchResult::group);
    return "%" + runs.max(Comparator.comparingInt(String::length)).orElse("") + "%";
  }
}
