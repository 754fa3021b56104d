package dev.composite.formula;

import static java.util.stream.Collectors.joining;

import dev.composite.config.value.Texts;
import dev.composite.config.value.ValueException;
import java.util.Locale;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Translates a pattern for a date, as people write it in a spreadsheet, into Java's letters. */
final class DatePattern {
  private static final Pattern QUOTED_OR_NOT = Pattern.compile("'[^']*'?|[^']+");
  private static final Pattern QUOTED = Pattern.compile("'[^']*'?");

  /** Spreadsheets write a month as mm, unless it follows an hour or comes before seconds. */
  private static final Pattern SPREADSHEET_MONTH = Pattern.compile("(?<![Hhm:])m+(?![m:])");

  private DatePattern() {}

  /** Beside a week, and no month or day of a month, the year is that of the week. */
  static String inJava(String pattern) {
    String translated = outsideQuotes(pattern, DatePattern::translate);
    String letters = QUOTED.matcher(translated).replaceAll("");
    if (letters.contains("K") || letters.contains("W")) {
      // Java has a meaning for both, which nobody who writes KW or Wk has in mind.
      throw new ValueException(
          Texts.quote(pattern)
              + " is not a pattern such as yyyy-ww. Put other letters in single quotes");
    }
    boolean labelsAWeek = letters.contains("w") && !letters.contains("M") && !letters.contains("d");
    String dated =
        labelsAWeek ? outsideQuotes(translated, part -> part.replace('y', 'Y')) : translated;
    return letters.contains("a") ? dated : outsideQuotes(dated, part -> part.replace('h', 'H'));
  }

  private static String translate(String letters) {
    return SPREADSHEET_MONTH
        .matcher(letters)
        .replaceAll(month -> month.group().toUpperCase(Locale.ROOT))
        .replace('Y', 'y')
        .replace('D', 'd')
        .replace("dddd", "EEEE")
        .replace("ddd", "EEE")
        .replace("WW", "ww")
        .replace("Ww", "'W'w");
  }

  private static String outsideQuotes(String pattern, UnaryOperator<String> change) {
    return QUOTED_OR_NOT
        .matcher(pattern)
        .results()
        .map(MatchResult::group)
        .map(part -> part.startsWith("'") ? part : change.apply(part))
        .collect(joining());
  }
}
