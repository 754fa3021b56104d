package dev.composite.formula;

import dev.composite.config.value.Decimals;
import dev.composite.config.value.Limits;
import dev.composite.config.value.Numbers;
import dev.composite.config.value.Times;
import dev.composite.config.value.Value;
import dev.composite.config.value.ValueException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;

/** Arithmetic on numbers, and on dates as counts of days. */
final class Arithmetic {
  private static final BigDecimal SECONDS_A_DAY = BigDecimal.valueOf(86_400);
  private static final BigDecimal DAYS_IN_RANGE = BigDecimal.valueOf(4_000_000);

  private Arithmetic() {}

  static Value add(Value left, Value right, ZoneId zone) {
    if (Times.read(left, zone) != null) {
      return plusDays(left, Numbers.require(right), zone);
    }
    if (Times.read(right, zone) != null) {
      return plusDays(right, Numbers.require(left), zone);
    }
    return Decimals.add(Decimals.require(left), Decimals.require(right));
  }

  static Value subtract(Value left, Value right, ZoneId zone) {
    if (Times.read(left, zone) == null) {
      return Decimals.subtract(Decimals.require(left), Decimals.require(right));
    }
    if (Times.read(right, zone) == null) {
      return plusDays(left, Numbers.require(right).negate(), zone);
    }
    // On the wall clock, so that a change to summer time leaves a day a whole day.
    LocalDateTime start = Times.require(right, zone).toLocalDateTime();
    LocalDateTime end = Times.require(left, zone).toLocalDateTime();
    BigDecimal seconds = BigDecimal.valueOf(Duration.between(start, end).toSeconds());
    return Decimals.divide(new Value.Decimal(seconds), new Value.Decimal(SECONDS_A_DAY));
  }

  /** The remainder has the divisor's sign, as in a spreadsheet. */
  static Value modulo(Value.Decimal dividend, Value.Decimal divisor) {
    return Decimals.subtract(dividend, Decimals.toMultiple(dividend, divisor, RoundingMode.FLOOR));
  }

  static Value power(Value.Decimal base, BigDecimal exponent) {
    if (exponent.stripTrailingZeros().scale() > 0) {
      throw new ValueException("an exponent must be a whole number; for a square root, use SQRT");
    }
    if (exponent.abs().compareTo(BigDecimal.valueOf(Limits.NUMBER_EXPONENT)) > 0) {
      throw new ValueException("an exponent must be within ±1,000");
    }
    return Decimals.power(base, exponent.intValue());
  }

  private static Value plusDays(Value time, BigDecimal days, ZoneId zone) {
    if (days.abs().compareTo(DAYS_IN_RANGE) > 0) {
      throw new ValueException("the date is outside the years 0 to 9999");
    }
    long seconds = days.multiply(SECONDS_A_DAY).setScale(0, RoundingMode.HALF_UP).longValue();
    LocalDateTime result = Times.require(time, zone).toLocalDateTime().plusSeconds(seconds);
    Value date = Times.date(result.toLocalDate());
    boolean staysADate =
        Times.read(time, zone) instanceof Value.Date && result.toLocalTime().equals(LocalTime.MIN);
    return staysADate ? date : new Value.Timestamp(result.atZone(zone).toInstant());
  }
}
