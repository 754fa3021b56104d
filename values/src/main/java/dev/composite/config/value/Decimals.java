package dev.composite.config.value;

import dev.composite.config.value.Value.Decimal;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;

/**
 * Arithmetic that is exact wherever a decimal can be. A quotient or a root that must be cut carries
 * a bound on its error, and so does what is worked out from it. A result that lies within that
 * bound of a far shorter number is that number, so that 40 / 60 * 90 is 60 and rounds as 60 does.
 */
public final class Decimals {
  private static final int QUOTIENT_DIGITS = 34;
  private static final MathContext CUT = new MathContext(QUOTIENT_DIGITS, RoundingMode.HALF_UP);
  private static final MathContext UPPER_BOUND = new MathContext(2, RoundingMode.UP);

  /** How many digits shorter that number must be, which leaves a chance of one in 10^8. */
  private static final int SHORTER_BY = 8;

  /** A quotient of long numbers has this many digits more than they have. */
  private static final int SPARE_DIGITS = 14;

  private Decimals() {}

  /** The number that a value is, with its error, or that its text reads as. */
  public static Decimal require(Value value) {
    return value instanceof Decimal decimal ? decimal : new Decimal(Numbers.require(value));
  }

  /** The result of a calculation that may be off by an error. It fails past the limits. */
  public static Decimal within(BigDecimal number, BigDecimal error) {
    return Numbers.checked(shortest(number, error));
  }

  /** A published number has lost its error, and only its length shows that it was cut. */
  public static Value ofPublished(Value value) {
    if (value instanceof Decimal decimal
        && decimal.number().precision() >= QUOTIENT_DIGITS - 4
        && decimal.number().scale() >= QUOTIENT_DIGITS - SPARE_DIGITS) {
      BigDecimal number = decimal.number();
      Decimal cut = shortest(number, number.ulp().max(lastDigitOf(number)).movePointRight(1));
      // One that had been cut would have been published as the shorter number.
      return cut.isExact() ? value : cut;
    }
    return value;
  }

  public static Decimal add(Decimal left, Decimal right) {
    return within(left.number().add(right.number()), left.error().add(right.error()));
  }

  public static Decimal subtract(Decimal left, Decimal right) {
    return within(left.number().subtract(right.number()), left.error().add(right.error()));
  }

  public static Decimal multiply(Decimal left, Decimal right) {
    BigDecimal error =
        areExact(left, right)
            ? BigDecimal.ZERO
            : largest(left).multiply(right.error()).add(largest(right).multiply(left.error()));
    return within(left.number().multiply(right.number()), error);
  }

  public static Decimal divide(Decimal dividend, Decimal divisor) {
    BigDecimal by = nonZero(divisor);
    if (areExact(dividend, divisor)) {
      return Numbers.checked(quotient(dividend.number(), by));
    }
    BigDecimal quotient = dividend.number().divide(by, CUT);
    BigDecimal inherited = dividend.error().add(quotient.abs().multiply(divisor.error()));
    return within(quotient, inherited.divide(by.abs(), UPPER_BOUND).add(lastDigitOf(quotient)));
  }

  /** The whole multiple of a step that a number is rounded to. */
  public static Decimal toMultiple(Decimal number, Decimal step, RoundingMode mode) {
    BigDecimal times =
        areExact(number, step)
            ? number.number().divide(nonZero(step), 0, mode)
            : divide(number, step).number().setScale(0, mode);
    return multiply(new Decimal(times), step);
  }

  public static Decimal power(Decimal base, int times) {
    BigDecimal number = times < 0 ? nonZero(base) : base.number();
    boolean fits = times >= 0 && number.precision() * times <= Limits.NUMBER_DIGITS;
    BigDecimal power = fits ? number.pow(times) : number.pow(times, CUT);
    BigDecimal cut = fits ? BigDecimal.ZERO : lastDigitOf(power);
    BigDecimal growth = power.multiply(BigDecimal.valueOf(times));
    return within(power, cut.add(relativeError(base).multiply(growth.abs())));
  }

  public static Decimal squareRoot(Decimal square) {
    if (square.number().signum() < 0) {
      throw new ValueException("a negative number has no square root");
    }
    BigDecimal root = square.number().sqrt(CUT);
    return within(root, lastDigitOf(root).add(relativeError(square).multiply(root)));
  }

  /** Numbers that differ by no more than their errors are equal. */
  public static int compare(Decimal left, Decimal right) {
    if (areExact(left, right)) {
      return left.number().compareTo(right.number());
    }
    BigDecimal difference = left.number().subtract(right.number());
    return difference.abs().compareTo(left.error().add(right.error())) <= 0
        ? 0
        : difference.signum();
  }

  private static Decimal quotient(BigDecimal dividend, BigDecimal divisor) {
    int longer = Math.max(dividend.precision(), divisor.precision());
    int digits = Math.min(Limits.NUMBER_DIGITS, Math.max(QUOTIENT_DIGITS, longer + SPARE_DIGITS));
    BigDecimal quotient = dividend.divide(divisor, new MathContext(digits, RoundingMode.HALF_UP));
    boolean isExact = quotient.multiply(divisor).compareTo(dividend) == 0;
    return new Decimal(quotient, isExact ? BigDecimal.ZERO : quotient.ulp());
  }

  private static Decimal shortest(BigDecimal number, BigDecimal error) {
    if (error.signum() == 0) {
      return new Decimal(number);
    }
    BigDecimal bound = error.round(UPPER_BOUND);
    int sureDecimals = bound.scale() - bound.precision();
    BigDecimal shorter = number.setScale(sureDecimals - SHORTER_BY, RoundingMode.HALF_UP);
    return number.subtract(shorter).abs().compareTo(bound) <= 0
        ? new Decimal(shorter)
        : new Decimal(number, bound);
  }

  /** At least a unit of the last digit that a cut leaves. */
  private static BigDecimal lastDigitOf(BigDecimal number) {
    return number.abs().round(UPPER_BOUND).scaleByPowerOfTen(1 - QUOTIENT_DIGITS);
  }

  private static BigDecimal relativeError(Decimal decimal) {
    return decimal.isExact()
        ? BigDecimal.ZERO
        : decimal.error().divide(decimal.number().abs(), UPPER_BOUND);
  }

  private static BigDecimal largest(Decimal decimal) {
    return decimal.number().abs().add(decimal.error());
  }

  private static boolean areExact(Decimal left, Decimal right) {
    return left.isExact() && right.isExact();
  }

  private static BigDecimal nonZero(Decimal divisor) {
    if (divisor.number().signum() == 0) {
      throw new ValueException("division by zero");
    }
    return divisor.number();
  }
}
