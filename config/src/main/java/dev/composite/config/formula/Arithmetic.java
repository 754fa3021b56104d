package dev.composite.config.formula;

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

/** Exact arithmetic on numbers, and on dates as counts of days. */
final class Arithmetic {
  private static final BigDecimal SECONDS_A_DAY = BigDecimal.valueOf(86_400);
  private static final BigDecimal DAYS_IN_RANGE = BigDecimal.valueOf(4_000_000);

  private Arithmetic() {}

  static Value add(Value left, Value right, ZoneId zone) {
    BigDecimal leftNumber = Numbers.read(left);
    if (leftNumber == null && Times.read(left, zone) != null) {
      return plusDays(left, Numbers.require(right), zone);
    }
    BigDecimal rightNumber = Numbers.read(right);
    if (leftNumber != null && rightNumber != null) {
      return Numbers.checked(leftNumber.add(rightNumber));
    }
    if (Times.read(right, zone) != null) {
      return plusDays(right, Numbers.require(left), zone);
    }
    return Numbers.checked(Numbers.require(left).add(Numbers.require(right)));
  }

  static Value subtract(Value left, Value right, ZoneId zone) {
    if (Numbers.read(left) != null || Times.read(left, zone) == null) {
      return Numbers.checked(Numbers.require(left).subtract(Numbers.require(right)));
    }
    if (Times.read(right, zone) == null) {
      return plusDays(left, Numbers.require(right).negate(), zone);
    }
    // On the wall clock, so that a change to summer time leaves a day a whole day.
    LocalDateTime start = Times.require(right, zone).toLocalDateTime();
    LocalDateTime end = Times.require(left, zone).toLocalDateTime();
    return divide(BigDecimal.valueOf(Duration.between(start, end).toSeconds()), SECONDS_A_DAY);
  }

  static Value divide(BigDecimal dividend, BigDecimal divisor) {
    return Numbers.checked(dividend.divide(nonZero(divisor), Numbers.DIVISION));
  }

  /** The remainder has the divisor's sign, as in a spreadsheet. */
  static Value modulo(BigDecimal dividend, BigDecimal divisor) {
    BigDecimal quotient = dividend.divide(nonZero(divisor), 0, RoundingMode.FLOOR);
    return Numbers.checked(dividend.subtract(quotient.multiply(divisor)));
  }

  static Value power(BigDecimal base, BigDecimal exponent) {
    if (exponent.stripTrailingZeros().scale() > 0) {
      throw new ValueException("an exponent must be a whole number; for a square root, use SQRT");
    }
    if (exponent.abs().compareTo(BigDecimal.valueOf(Limits.NUMBER_EXPONENT)) > 0) {
      throw new ValueException("an exponent must be within ±1,000");
    }
    int times = exponent.intValue();
    boolean exact = times >= 0 && base.precision() * times <= Limits.NUMBER_DIGITS;
    if (exact) {
      return Numbers.checked(base.pow(times));
    }
    return Numbers.checked((times < 0 ? nonZero(base) : base).pow(times, Numbers.DIVISION));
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

  private static BigDecimal nonZero(BigDecimal divisor) {
    if (divisor.signum() == 0) {
      throw new ValueException("division by zero");
    }
    return divisor;
  }
}
