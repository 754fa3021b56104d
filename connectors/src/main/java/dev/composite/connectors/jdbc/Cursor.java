package dev.composite.connectors.jdbc;

import dev.composite.config.plan.DatabaseOrigin;
import dev.composite.config.value.FieldType;
import dev.composite.config.value.Numbers;
import dev.composite.config.value.Texts;
import dev.composite.config.value.Times;
import dev.composite.config.value.Value;
import dev.composite.config.value.ValueJson;
import dev.composite.connectors.record.UnreadableSourceException;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * How far a table has been read by {@code updatedAt}, which is a time or a number. A read starts
 * {@code lookback} before it, to catch rows that were committed late.
 */
public final class Cursor {
  /**
   * Counted in seconds since 1970, this is the year 5138, so a larger number counts a smaller unit.
   */
  private static final BigDecimal MOST_SECONDS = BigDecimal.TEN.pow(11);

  private final DatabaseOrigin origin;
  private final ZoneId zone;
  private final Instant now;
  private final Value start;
  private Value reached;

  /** The text is what {@link #save} gave, or nothing for the first read. */
  public Cursor(String saved, DatabaseOrigin origin, ZoneId zone, Instant now) {
    this.origin = origin;
    this.zone = zone;
    this.now = now;
    reached = saved.isEmpty() ? Value.EMPTY : ValueJson.parseArray(saved).get(0);
    start = lookBack(reached);
  }

  public String save() {
    return ValueJson.array(List.of(reached));
  }

  /**
   * An SQL literal that no row to be read is less than, made only of digits and signs. Times that
   * are stored as text are compared from the day before, which holds for any offset and any ISO
   * form. Numbers that are stored as text cannot be compared at all.
   */
  Optional<String> lowerBound(FieldType columnType, Dialect dialect) {
    boolean isText = columnType == FieldType.TEXT;
    if (start instanceof Value.Timestamp time) {
      String bound =
          isText || dialect.keepsTimesAsText()
              ? LocalDate.ofInstant(time.instant(), ZoneOffset.UTC).minusDays(1).toString()
              : earliestWallClock(time.instant());
      return Optional.of("'" + bound + "'");
    }
    return start.isEmpty() || isText ? Optional.empty() : Optional.of(start.text());
  }

  /**
   * Takes note of a row's {@code updatedAt}, and returns whether the row is to be read. One without
   * any always is.
   */
  boolean admits(Value updatedAt) {
    if (updatedAt.isEmpty()) {
      return true;
    }
    Value position = comparable(updatedAt);
    // One row dated in the future must not hide every later change.
    Value capped =
        position instanceof Value.Timestamp time && time.instant().isAfter(now)
            ? new Value.Timestamp(now)
            : position;
    if (!isBefore(capped, reached)) {
      reached = capped;
    }
    return !isBefore(position, start);
  }

  /** A session is in UTC, and a column without a zone in the definition's. */
  private String earliestWallClock(Instant time) {
    int offset = Math.min(0, zone.getRules().getOffset(time).getTotalSeconds());
    return DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT)
        .format(time.plusSeconds(offset).atOffset(ZoneOffset.UTC));
  }

  private Value comparable(Value updatedAt) {
    BigDecimal number = Numbers.read(updatedAt);
    if (number != null) {
      return Value.of(number);
    }
    if (Times.read(updatedAt, zone) == null) {
      throw new UnreadableSourceException(
          "`"
              + origin.updatedAt()
              + "` of "
              + origin.location()
              + " is "
              + Texts.quote(updatedAt.text())
              + " in some row, which is neither a time nor a number. Mend it, or name another"
              + " column as `updatedAt`.");
    }
    return new Value.Timestamp(Times.require(updatedAt, zone).toInstant());
  }

  private Value lookBack(Value from) {
    if (from instanceof Value.Timestamp time) {
      return new Value.Timestamp(time.instant().minus(origin.lookback()));
    }
    if (!(from instanceof Value.Decimal count)) {
      return from;
    }
    BigDecimal units = BigDecimal.valueOf(origin.lookback().toMillis(), 3);
    for (BigDecimal seconds = count.number();
        seconds.compareTo(MOST_SECONDS) > 0;
        seconds = seconds.movePointLeft(3)) {
      units = units.movePointRight(3);
    }
    return Value.of(count.number().subtract(units));
  }

  private static boolean isBefore(Value one, Value other) {
    if (one instanceof Value.Timestamp first && other instanceof Value.Timestamp second) {
      return first.instant().isBefore(second.instant());
    }
    return one instanceof Value.Decimal first
        && other instanceof Value.Decimal second
        && first.number().compareTo(second.number()) < 0;
  }
}
