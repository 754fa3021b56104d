package dev.composite.config.value;

import static java.util.Objects.requireNonNullElse;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.Month;
import java.util.Arrays;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A date as people write it, perhaps with a time: with dots, slashes or hyphens, or with an English
 * month's name. Some can be read in two ways.
 *
 * @param dayFirst as ISO text, if the day comes before the month; null if it cannot be read so
 * @param monthFirst the same if the month comes first
 * @param dotted whether it has dots, which only those who put the day first use
 * @param shortYear whether its year has two digits, and so is taken to be from 1950 to 2049
 */
public record WrittenDate(
    @Nullable String dayFirst, @Nullable String monthFirst, boolean dotted, boolean shortYear) {
  private static final int LONGEST = 80;
  private static final Pattern PARTS =
      Pattern.compile(
          "(?i)(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\\.?,?"
              + " )?(?<first>\\d{1,4}|[a-z]{3,9})(?:st|nd|rd|th)?(?<mark>\\. ?|[-/"
              + " ])(?<second>\\d{1,2}|[a-z]{3,9})(?:st|nd|rd|th)?(?:\\k<mark>|[.,]?"
              + " )(?<third>\\d{4}|\\d{1,2})(?:(?:,? |T| at"
              + " )(?<hour>\\d{1,2}):(?<minute>\\d\\d)(?::(?<seconds>\\d\\d(?:[.,]\\d{1,9})?))?"
              + " ?(?<half>[ap]m)? ?(?<offset>Z|UTC|[+-]\\d\\d(?::?\\d\\d)?)?)?");

  /** As in China, Japan and Korea. */
  private static final Pattern WITH_UNITS =
      Pattern.compile("^(\\d{4}) ?[年년] ?(\\d\\d?) ?[月월] ?(\\d\\d?) ?[日일]");

  /** Null for text that is no date in any form. */
  public static @Nullable WrittenDate of(String text) {
    if (text.length() > LONGEST) {
      return null;
    }
    String plain = Digits.inAscii(Texts.trim(text)).replaceAll("\\h+", " ");
    Matcher parts = PARTS.matcher(WITH_UNITS.matcher(plain).replaceFirst("$1-$2-$3"));
    String time = parts.matches() ? time(parts) : null;
    if (time == null) {
      return null;
    }
    String first = parts.group("first");
    String second = parts.group("second");
    String third = parts.group("third");
    if (first.matches("\\d{4}")) {
      String date = iso(first, second, third, time);
      return date == null ? null : new WrittenDate(date, date, false, false);
    }
    boolean named = !isDigits(first) || !isDigits(second);
    String dayFirst = iso(third, second, first, time);
    String monthFirst = iso(third, first, second, time);
    if ((dayFirst == null && monthFirst == null) || (!named && parts.group("mark").equals(" "))) {
      return null;
    }
    String either = dayFirst != null ? dayFirst : monthFirst;
    return new WrittenDate(
        named ? either : dayFirst,
        named ? either : monthFirst,
        parts.group("mark").startsWith("."),
        third.length() == 2);
  }

  public boolean isAmbiguous() {
    return dayFirst != null && monthFirst != null && !dayFirst.equals(monthFirst);
  }

  /** Why it has not been read, and the property that settles it. */
  public String advice() {
    return "could be %s or %s; declare its form under the source's `types`, as in `date dd/MM/yyyy`"
        .formatted(dayFirst, monthFirst);
  }

  private static @Nullable String iso(String year, String month, String day, String time) {
    if (!isDigits(day) || day.length() > 2 || year.length() == 1) {
      return null;
    }
    int number = Integer.parseInt(year);
    try {
      int shortYear = Times.FIRST_SHORT_YEAR + Math.floorMod(number - Times.FIRST_SHORT_YEAR, 100);
      int fullYear = year.length() == 2 ? shortYear : number;
      return LocalDate.of(fullYear, monthOf(month), Integer.parseInt(day)) + time;
    } catch (DateTimeException noSuchDay) {
      return null;
    }
  }

  /** Zero for a word that is no month. */
  private static int monthOf(String month) {
    if (isDigits(month)) {
      return Integer.parseInt(month);
    }
    return Arrays.stream(Month.values())
        .filter(known -> known.name().startsWith(month.toUpperCase(Locale.ROOT)))
        .mapToInt(Month::getValue)
        .findFirst()
        .orElse(0);
  }

  /** Nothing without a time, and null with one that no clock shows. */
  private static @Nullable String time(Matcher parts) {
    if (parts.group("hour") == null) {
      return "";
    }
    int hour = Integer.parseInt(parts.group("hour"));
    String half = parts.group("half");
    if (hour > (half == null ? 23 : 12)) {
      return null;
    }
    hour = half == null ? hour : hour % 12 + (half.equalsIgnoreCase("pm") ? 12 : 0);
    String offset =
        requireNonNullElse(parts.group("offset"), "").toUpperCase(Locale.ROOT).replace("UTC", "Z");
    String seconds = requireNonNullElse(parts.group("seconds"), "00").replace(',', '.');
    return String.format(Locale.ROOT, "T%02d:%s:%s", hour, parts.group("minute"), seconds) + offset;
  }

  private static boolean isDigits(String part) {
    return Character.isDigit(part.charAt(0));
  }
}
