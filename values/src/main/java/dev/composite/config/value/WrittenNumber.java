package dev.composite.config.value;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.math.BigDecimal;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A number as people write it: with thousands separators, a decimal comma, a currency, a percent
 * sign, brackets for a minus, or CR or DR. Some can be read in two ways.
 *
 * @param withPoint its value, as a plain numeral, if a point is decimal; null if it cannot be read
 *     so
 * @param withComma the same if a comma is
 * @param currency its symbol or code as it is written; nothing if it has none
 */
public record WrittenNumber(
    @Nullable String withPoint, @Nullable String withComma, String currency, Side side) {
  /** Of a ledger or a statement. The readings take a debit as negative. */
  public enum Side {
    UNMARKED,
    CREDIT,
    DEBIT
  }

  private static final WrittenNumber ZERO = new WrittenNumber("0", "0", "", Side.UNMARKED);
  private static final int LONGEST = 120;
  private static final String SPACE = "[ \\u00A0\\u202F\\u2009]";
  private static final Pattern DRESSED =
      Pattern.compile(
          ("(?<sign>[-+−]?)%1$s*+(?:(?<before>%2$s)%1$s*+)?(?<inner>[-+−(]?)(?<digits>[\\d.,](?:[\\d.,'’"
               + " \\u00A0\\u202F\\u2009]*\\d)?)(?<exponent>[eE][-+]?\\d{1,3})?(?<close>\\)?)(?:%1$s*+(?<unit>%%|%2$s))?(?<trailing>-?)"
               + "(?:%1$s*+(?i:(?<credit>cr)|(?<debit>dr))\\.?)?")
              .formatted(SPACE, Currencies.PATTERN));

  /** Zero, as a spreadsheet's accounting format shows it. */
  private static final Pattern ACCOUNTING_ZERO =
      Pattern.compile("%2$s%1$s*+[-–—]|[-–—]%1$s*+%2$s".formatted(SPACE, Currencies.PATTERN));

  private static final Pattern POINTED = digits("\\.", ",");
  private static final Pattern WITH_COMMA = digits(",", "\\.");

  /** Null for text that is no number in any form. */
  public static @Nullable WrittenNumber of(String text) {
    String trimmed = Texts.trim(text);
    if (trimmed.length() > LONGEST) {
      return null;
    }
    trimmed = Digits.inAscii(trimmed);
    boolean bracketed = trimmed.startsWith("(") && trimmed.endsWith(")");
    Matcher parts =
        DRESSED.matcher(bracketed ? trimmed.substring(1, trimmed.length() - 1) : trimmed);
    if (!parts.matches()) {
      return ACCOUNTING_ZERO.matcher(trimmed).matches() ? ZERO : null;
    }
    if (parts.group("inner").equals("(") == parts.group("close").isEmpty()) {
      return null;
    }
    String signs =
        (bracketed ? "-" : "")
            + parts.group("sign")
            + parts.group("inner")
            + parts.group("trailing");
    Side side = sideOf(parts);
    if (signs.length() > (side == Side.UNMARKED ? 1 : 0)) {
      return null;
    }
    boolean negative = side == Side.DEBIT || (!signs.isEmpty() && !signs.equals("+"));
    WrittenNumber number =
        new WrittenNumber(
            read(parts, POINTED, negative),
            read(parts, WITH_COMMA, negative),
            currencyOf(parts),
            side);
    return number.withPoint == null && number.withComma == null ? null : number;
  }

  /** Whether its value depends on which mark is decimal. */
  public boolean isAmbiguous() {
    return withPoint != null && withComma != null && !withPoint.equals(withComma);
  }

  /** Zero is the same in every currency, and on either side. */
  public boolean isZero() {
    return new BigDecimal(withPoint != null ? withPoint : requireNonNull(withComma)).signum() == 0;
  }

  /** Why a written number has not been read, and the property that settles it. */
  public String advice() {
    if (isAmbiguous()) {
      return "could be %s or %s; set the source's `decimal` to \".\" or \",\""
          .formatted(withPoint, withComma);
    }
    if (side != Side.UNMARKED) {
      return "has CR or DR, whose sign only a file's whole column can tell; give it a sign under"
          + " the source's `compute`";
    }
    return ("is not in the form of the numbers that this source has; mend it, or set the source's"
            + " `decimal` to \"%s\"")
        .formatted(withPoint == null ? "," : ".");
  }

  private static Side sideOf(Matcher parts) {
    if (parts.group("credit") != null) {
      return Side.CREDIT;
    }
    return parts.group("debit") != null ? Side.DEBIT : Side.UNMARKED;
  }

  /** Of what stands before and after an amount, the one that says more, as CAD does in $5 CAD. */
  private static String currencyOf(Matcher parts) {
    String before = requireNonNullElse(parts.group("before"), "");
    String after = requireNonNullElse(parts.group("unit"), "").replace("%", "");
    return after.length() > before.length() ? after : before;
  }

  /** Groups are of three, or in India of two before the last. */
  private static Pattern digits(String mark, String thousands) {
    return Pattern.compile(
        ("(?<whole>\\d*|[1-9]\\d{0,2}(?<separator>[%s'’"
             + " \\u00A0\\u202F\\u2009])(?:(?:\\d{3}\\k<separator>)*|(?:\\d\\d,)*)\\d{3})(?:%s(?<fraction>\\d+))?")
            .formatted(thousands, mark));
  }

  private static @Nullable String read(Matcher parts, Pattern form, boolean negative) {
    Matcher digits = form.matcher(parts.group("digits"));
    if (!digits.matches()) {
      return null;
    }
    String fraction = digits.group("fraction");
    String whole = "0" + digits.group("whole").replaceAll("\\D", "");
    String exponent = requireNonNullElse(parts.group("exponent"), "");
    BigDecimal number = new BigDecimal(whole + (fraction == null ? "" : "." + fraction) + exponent);
    return (negative ? number.negate() : number)
        .movePointLeft("%".equals(parts.group("unit")) ? 2 : 0)
        .toPlainString();
  }
}
