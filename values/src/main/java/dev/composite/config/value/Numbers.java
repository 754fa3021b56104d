package dev.composite.config.value;

import java.math.BigDecimal;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;

/** Reads values as exact numbers, and keeps numbers within their limits. */
public final class Numbers {
  private static final String PAST_THE_LIMIT =
      "a number may have at most 1,000 digits, and an exponent within ±1,000";

  private static final int DIGITS_OF_A_LONG = 18;

  private Numbers() {}

  /** The number that a value is, or that its text reads as; otherwise null. */
  public static @Nullable BigDecimal read(Value value) {
    if (value instanceof Value.Decimal decimal) {
      return decimal.number();
    }
    if (value instanceof Value.Text text) {
      BigDecimal usual = readShort(text.text());
      if (usual != null) {
        return usual;
      }
      String trimmed = Texts.trim(text.text());
      return isNumeral(trimmed) ? parseWithinLimits(trimmed) : null;
    }
    return null;
  }

  public static BigDecimal require(Value value) {
    BigDecimal number = read(value);
    if (number != null) {
      return number;
    }
    String shown = Texts.quote(value.text());
    boolean tooLarge = isNumeral(Texts.trim(value.text()));
    if (tooLarge) {
      throw new ValueException(shown + " is too large: " + PAST_THE_LIMIT);
    }
    WrittenNumber written = WrittenNumber.of(value.text());
    throw new ValueException(
        shown + " " + (written == null ? "is not a number" : written.advice()));
  }

  /** Whether text is a numeral as programs write them. */
  public static boolean isPlain(String text) {
    return isNumeral(Texts.trim(text));
  }

  /** The result of a calculation, which fails if it is past the limits. */
  public static Value checked(BigDecimal number) {
    return checked(new Value.Decimal(number));
  }

  static Value.Decimal checked(Value.Decimal result) {
    if (!isWithinLimits(result.number())) {
      throw new ValueException("the result is too large: " + PAST_THE_LIMIT);
    }
    return result;
  }

  /** Null unless it is a few digits with at most a point, which are told and read in one pass. */
  private static @Nullable BigDecimal readShort(String text) {
    int length = text.length();
    if (length > DIGITS_OF_A_LONG) {
      return null;
    }
    long unscaled = 0;
    int point = -1;
    for (int index = 0; index < length; index++) {
      char next = text.charAt(index);
      if (next >= '0' && next <= '9') {
        unscaled = 10 * unscaled + (next - '0');
      } else if (next == '.' && point < 0) {
        point = index;
      } else {
        return null;
      }
    }
    return unscaled == 0 ? null : BigDecimal.valueOf(unscaled, point < 0 ? 0 : length - 1 - point);
  }

  private static @Nullable BigDecimal parseWithinLimits(String numeral) {
    // Parsing is quadratic, so a numeral that cannot be within the limits is not parsed.
    if (numeral.length() > Limits.NUMBER_DIGITS + Limits.NUMBER_EXPONENT + 10) {
      return null;
    }
    try {
      BigDecimal number = new BigDecimal(numeral);
      if (number.signum() == 0) {
        return BigDecimal.ZERO;
      }
      return isWithinLimits(number) ? number : null;
    } catch (NumberFormatException exponentOverflow) {
      return null;
    }
  }

  private static boolean isWithinLimits(BigDecimal number) {
    long exponent = (long) number.precision() - number.scale() - 1;
    return number.precision() <= Limits.NUMBER_DIGITS
        && Math.abs(exponent) <= Limits.NUMBER_EXPONENT;
  }

  private static boolean isNumeral(String text) {
    int start = skipSign(text, 0);
    int position = skipDigits(text, start);
    int digits = position - start;
    if (charAt(text, position) == '.') {
      int fraction = position + 1;
      position = skipDigits(text, fraction);
      digits += position - fraction;
    }
    if (digits == 0) {
      return false;
    }
    if (charAt(text, position) == 'e' || charAt(text, position) == 'E') {
      int exponent = skipSign(text, position + 1);
      return exponent < text.length() && skipDigits(text, exponent) == text.length();
    }
    return position == text.length();
  }

  /** A space past the end. */
  private static char charAt(String text, int position) {
    return position < text.length() ? text.charAt(position) : ' ';
  }

  private static int skipSign(String text, int position) {
    boolean signed = charAt(text, position) == '-' || charAt(text, position) == '+';
    return signed ? position + 1 : position;
  }

  private static int skipDigits(String text, int start) {
    int position = start;
    while (position < text.length()
        && text.charAt(position) >= '0'
        && text.charAt(position) <= '9') {
      position++;
    }
    return position;
  }

  /** Without trailing zeros, and never with an exponent. */
  public static BigDecimal plain(BigDecimal number) {
    BigDecimal stripped = number.stripTrailingZeros();
    return stripped.setScale(Math.max(0, stripped.scale()), RoundingMode.UNNECESSARY);
  }
}
