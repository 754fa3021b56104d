package dev.composite.config.value;

import static java.util.Objects.requireNonNullElse;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads values as dates and timestamps. A time without an offset is in the definition's zone. */
public final class Times {
  private static final Pattern ISO =
      Pattern.compile(
          "(\\d{4})-(\\d\\d)-(\\d\\d)"
              + "(?:[T ](\\d\\d):(\\d\\d)(?::(\\d\\d)(?:\\.(\\d{1,9}))?)?"
              + " ?(Z|[+-]\\d\\d(?::?\\d\\d)?)?)?");
  private static final int LAST_YEAR = 9999;

  private Times() {}

  /** The date or timestamp that a value is, or that its text reads as in ISO form; else null. */
  public static @Nullable Value read(Value value, ZoneId zone) {
    if (value instanceof Value.Date || value instanceof Value.Timestamp) {
      return value;
    }
    if (!(value instanceof Value.Text)) {
      return null;
    }
    Matcher parts = ISO.matcher(Texts.trim(value.text()));
    try {
      return parts.matches() ? fromParts(parts, zone) : null;
    } catch (DateTimeException noSuchDay) {
      return null;
    }
  }

  /** The moment a value names; for a date, the start of that day. */
  public static ZonedDateTime require(Value value, ZoneId zone) {
    Value time = read(value, zone);
    if (time instanceof Value.Date date) {
      return date.date().atStartOfDay(zone);
    }
    if (time instanceof Value.Timestamp timestamp) {
      return timestamp.instant().atZone(zone);
    }
    WrittenDate written = WrittenDate.of(value.text());
    if (written != null && written.isAmbiguous()) {
      throw new ValueException(Texts.quote(value.text()) + " " + written.advice());
    }
    throw new ValueException(
        Texts.quote(value.text())
            + " is not a date such as 2026-01-31; declare another form under the source's"
            + " `types`, as in `date dd/MM/yyyy`");
  }

  public static Value date(LocalDate date) {
    if (date.getYear() < 0 || date.getYear() > LAST_YEAR) {
      throw new ValueException("the date is outside the years 0 to 9999");
    }
    return new Value.Date(date);
  }

  public static Value timestamp(ZonedDateTime time) {
    if (time.getYear() < 0 || time.getYear() > LAST_YEAR) {
      throw new ValueException("the time is outside the years 0 to 9999");
    }
    return new Value.Timestamp(time.toInstant());
  }

  /** A strict formatter for a pattern such as {@code dd/MM/yyyy}, with English month names. */
  public static DateTimeFormatter formatter(String pattern) {
    try {
      return new DateTimeFormatterBuilder()
          .parseCaseInsensitive()
          .appendPattern(pattern)
          .parseDefaulting(ChronoField.ERA, 1)
          .toFormatter(Locale.ENGLISH)
          .withResolverStyle(ResolverStyle.STRICT);
    } catch (IllegalArgumentException | ClassCastException invalid) {
      // The builder fails with the latter on some patterns that pad, such as "pending".

      throw new ValueException(
          Texts.quote(pattern) + " is not a date pattern such as dd/MM/yyyy HH:mm");
    }
  }

  /** Parses text with a formatter; a missing time of day is midnight. */
  static ZonedDateTime parse(String text, DateTimeFormatter formatter, ZoneId zone) {
    TemporalAccessor parsed = formatter.parse(Texts.trim(text));
    LocalTime time = requireNonNullElse(parsed.query(TemporalQueries.localTime()), LocalTime.MIN);
    ZoneId writtenZone = requireNonNullElse(parsed.query(TemporalQueries.zone()), zone);
    return LocalDate.from(parsed).atTime(time).atZone(writtenZone).withZoneSameInstant(zone);
  }

  private static Value fromParts(Matcher parts, ZoneId zone) {
    LocalDate date = LocalDate.of(part(parts, 1), part(parts, 2), part(parts, 3));
    if (parts.group(4) == null) {
      return new Value.Date(date);
    }
    String fraction = requireNonNullElse(parts.group(7), "");
    int nanos = Integer.parseInt(fraction + "0".repeat(9 - fraction.length()));
    LocalDateTime local = date.atTime(part(parts, 4), part(parts, 5), part(parts, 6), nanos);
    String offset = parts.group(8);
    return new Value.Timestamp(
        local.atZone(offset == null ? zone : ZoneOffset.of(offset)).toInstant());
  }

  private static int part(Matcher parts, int group) {
    return Integer.parseInt(requireNonNullElse(parts.group(group), "0"));
  }
}
