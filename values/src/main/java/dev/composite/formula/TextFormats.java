package dev.composite.formula;

import dev.composite.config.value.Texts;
import dev.composite.config.value.Times;
import dev.composite.config.value.Value;
import dev.composite.config.value.ValueException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.time.DateTimeException;
import java.time.ZonedDateTime;
import java.util.Locale;

/** The TEXT function: a number or a date written by a pattern. */
final class TextFormats {
  private static final int PATTERN_CHARACTERS = 200;

  /** English names, and weeks that start on Monday, the first of which has the 4th of January. */
  private static final Locale ISO_WEEKS = Locale.forLanguageTag("en-u-rg-gbzzzz");

  private TextFormats() {}

  static Value format(Arguments call) {
    if (call.size() == 1) {
      return Value.of(call.text(0));
    }
    String pattern = call.text(1);
    if (pattern.length() > PATTERN_CHARACTERS) {
      throw new ValueException("a pattern for TEXT may have at most 200 characters");
    }
    try {
      boolean numeric = pattern.contains("0") || pattern.contains("#");
      return Value.of(
          numeric ? formatNumber(call.number(0), pattern) : formatTime(call.time(0), pattern));
    } catch (IllegalArgumentException | DateTimeException invalid) {
      throw new ValueException(Texts.quote(pattern) + " is not a pattern such as 0.00 or yyyy-MM");
    }
  }

  private static String formatNumber(BigDecimal number, String pattern) {
    DecimalFormat format =
        new DecimalFormat(pattern, DecimalFormatSymbols.getInstance(Locale.ROOT));
    format.setRoundingMode(RoundingMode.HALF_UP);
    return format.format(number);
  }

  private static String formatTime(ZonedDateTime time, String pattern) {
    return Times.formatter(DatePattern.inJava(pattern)).withLocale(ISO_WEEKS).format(time);
  }
}
