package dev.composite.config.value;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/**
 * Reads {@code 2026-01-31} and {@code 2026-01-31T09:30:15.25+01:00}. The seconds, the fraction and
 * the offset are optional, and a space may stand for the T, or before the offset. Every row that is
 * sorted comes by here, and a pattern or a formatter takes several times as long.
 */
final class IsoTimes {
  private static final String DATE = "0000-00-00";
  private static final String MINUTES = "00:00";
  private static final String SECONDS = ":00";
  private static final int TIME_START = DATE.length() + 1;
  private static final int NANOS_IN_A_TENTH = 100_000_000;

  private IsoTimes() {}

  /** Null for any other text, and for a day or a time that does not exist. */
  static @Nullable Value read(String text, ZoneId zone) {
    try {
      if (hasTime(text)) {
        return timestamp(text, zone);
      }
      return text.length() == DATE.length() && fits(text, 0, DATE)
          ? new Value.Date(date(text))
          : null;
    } catch (DateTimeException noSuchTime) {
      return null;
    }
  }

  /** Whether text begins as a timestamp does. */
  static boolean hasTime(String text) {
    return fits(text, TIME_START, MINUTES)
        && fits(text, 0, DATE)
        && (text.charAt(DATE.length()) == 'T' || text.charAt(DATE.length()) == ' ');
  }

  private static LocalDate date(String text) {
    return LocalDate.of(100 * pair(text, 0) + pair(text, 2), pair(text, 5), pair(text, 8));
  }

  private static @Nullable Value timestamp(String text, ZoneId zone) {
    int position = TIME_START + MINUTES.length();
    int second = 0;
    int nanos = 0;
    if (fits(text, position, SECONDS)) {
      second = pair(text, position + 1);
      position += SECONDS.length();
      if (fits(text, position, ".0")) {
        position++;
        for (int unit = NANOS_IN_A_TENTH; unit > 0 && fits(text, position, "0"); unit /= 10) {
          nanos += unit * (text.charAt(position++) - '0');
        }
      }
    }
    LocalDateTime local =
        date(text).atTime(pair(text, TIME_START), pair(text, TIME_START + 3), second, nanos);
    if (position == text.length()) {
      return new Value.Timestamp(local.atZone(zone).toInstant());
    }
    String offset = text.substring(text.charAt(position) == ' ' ? position + 1 : position);
    return isOffset(offset) ? new Value.Timestamp(local.toInstant(ZoneOffset.of(offset))) : null;
  }

  private static boolean isOffset(String text) {
    boolean signed = text.startsWith("+") || text.startsWith("-");
    return switch (text.length()) {
      case 1 -> text.equals("Z");
      case 3 -> signed && fits(text, 1, "00");
      case 5 -> signed && fits(text, 1, "0000");
      case 6 -> signed && fits(text, 1, "00:00");
      default -> false;
    };
  }

  /** In a shape, 0 stands for any digit. */
  private static boolean fits(String text, int start, String shape) {
    if (start + shape.length() > text.length()) {
      return false;
    }
    for (int index = 0; index < shape.length(); index++) {
      char found = text.charAt(start + index);
      if (shape.charAt(index) != (found >= '0' && found <= '9' ? '0' : found)) {
        return false;
      }
    }
    return true;
  }

  private static int pair(String text, int start) {
    return 10 * (text.charAt(start) - '0') + (text.charAt(start + 1) - '0');
  }
}
