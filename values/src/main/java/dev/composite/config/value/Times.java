package dev.composite.config.value;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Locale;
import java.util.function.BiConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads values as dates and timestamps. A time without an offset is in the definition's zone. */
public final class Times {
  /** A year of two digits is this one, or one of the next 99. */
  static final int FIRST_SHORT_YEAR = 1950;

  /** In a pattern: quoted text, or a year that two digits can fill. */
  private static final Pattern SHORT_YEAR = Pattern.compile("'[^']*'|(?<![yup])(yy?|uu?)(?![yu])");

  private static final int LAST_YEAR = 9999;
  private static final long FIRST_DAY = LocalDate.of(0, 1, 1).toEpochDay();
  private static final long LAST_DAY = LocalDate.of(LAST_YEAR, 12, 31).toEpochDay();
  private static final long SECONDS_A_DAY = Duration.ofDays(1).toSeconds();

  private Times() {}

  /** The date or timestamp that a value is, or that its text reads as in ISO form; else null. */
  public static @Nullable Value read(Value value, ZoneId zone) {
    if (value instanceof Value.Date || value instanceof Value.Timestamp) {
      return value;
    }
    return value instanceof Value.Text ? IsoTimes.read(Texts.trim(value.text()), zone) : null;
  }

  /** A quick look, true of all that {@link #read} takes for a timestamp and of little else. */
  public static boolean mayBeTimestamp(Value value) {
    return value instanceof Value.Timestamp
        || (value instanceof Value.Text && IsoTimes.hasTime(Texts.trim(value.text())));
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

  /** The last date, of the years 0 to 9999, that has begun at a moment. */
  public static LocalDate dayOf(Instant moment, ZoneId zone) {
    long seconds = moment.getEpochSecond() + zone.getRules().getOffset(moment).getTotalSeconds();
    long local = Math.floorDiv(seconds, SECONDS_A_DAY);
    LocalDate day = LocalDate.ofEpochDay(Math.max(FIRST_DAY, Math.min(LAST_DAY - 1, local)));
    // Some clocks have been set back over midnight.
    LocalDate next = day.plusDays(1);
    return next.atStartOfDay(zone).toInstant().isAfter(moment) ? day : next;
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
    return build(pattern, DateTimeFormatterBuilder::appendPattern);
  }

  /** The same for {@link #parse}. Java's own would put every year of two digits after 2000. */
  static DateTimeFormatter parser(String pattern) {
    return build(pattern, Times::appendWithShortYears);
  }

  private static void appendWithShortYears(DateTimeFormatterBuilder builder, String written) {
    String pattern = Digits.inAscii(written);
    int appended = 0;
    for (Matcher found = SHORT_YEAR.matcher(pattern); found.find(); ) {
      String year = found.group(1);
      if (year != null) {
        builder
            .appendPattern(pattern.substring(appended, found.start()))
            .appendValueReduced(ChronoField.YEAR, 2, year.length() == 2 ? 2 : 4, FIRST_SHORT_YEAR);
        appended = found.end();
      }
    }
    builder.appendPattern(pattern.substring(appended));
  }

  private static DateTimeFormatter build(
      String pattern, BiConsumer<DateTimeFormatterBuilder, String> append) {
    try {
      DateTimeFormatterBuilder builder = new DateTimeFormatterBuilder().parseCaseInsensitive();
      append.accept(builder, pattern);
      return builder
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
    TemporalAccessor parsed = formatter.parse(Digits.inAscii(Texts.trim(text)));
    LocalTime time = requireNonNullElse(parsed.query(TemporalQueries.localTime()), LocalTime.MIN);
    ZoneId writtenZone = requireNonNullElse(parsed.query(TemporalQueries.zone()), zone);
    return LocalDate.from(parsed).atTime(time).atZone(writtenZone).withZoneSameInstant(zone);
  }

  /** A time as a timestamp, whatever offset it was written with. Any other value stays as it is. */
  public static Value asMoment(Value value, ZoneId zone) {
    Value time = read(value, zone);
    return time == null ? value : new Value.Timestamp(require(time, zone).toInstant());
  }
}
