package dev.composite.config.value;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;

/**
 * The sum of some cells whose form is not known yet, to tell whether another cell is their total. A
 * cell that can be read in only one way counts so under either decimal mark.
 *
 * @param count how many of the cells are numbers
 */
public record CellSum(long count, BigDecimal withPoint, BigDecimal withComma) {
  public static final CellSum NONE = new CellSum(0, BigDecimal.ZERO, BigDecimal.ZERO);

  private static final int LETTERS_OF_A_CURRENCY = 3;
  private static final MathContext SHEET_DIGITS = new MathContext(13);
  private static final BigDecimal FLOATING_POINT_NOISE = new BigDecimal("1e-9");
  private static final BigDecimal HALF = new BigDecimal("0.5");

  /** Most cells are told without the patterns of written numbers, which are slow. */
  public static CellSum of(Value cell) {
    String text = cell.text();
    int point = text.indexOf('.');
    boolean mayGroup = cell instanceof Value.Text && point > 0 && text.length() - point > 3;
    BigDecimal plain = mayGroup ? null : Numbers.read(cell);
    if (plain != null) {
      return new CellSum(1, plain, plain);
    }
    WrittenNumber written =
        cell instanceof Value.Text && mayBeANumber(text) ? WrittenNumber.of(text) : null;
    if (written == null) {
      return NONE;
    }
    String withPoint = written.withPoint();
    String withComma = written.withComma();
    String either = withPoint == null ? requireNonNull(withComma) : withPoint;
    return new CellSum(
        1, new BigDecimal(either), new BigDecimal(requireNonNullElse(withComma, either)));
  }

  public CellSum plus(CellSum other) {
    return other.isEmpty()
        ? this
        : new CellSum(
            count + other.count, withPoint.add(other.withPoint), withComma.add(other.withComma));
  }

  public CellSum minus(CellSum other) {
    return new CellSum(
        count - other.count,
        withPoint.subtract(other.withPoint),
        withComma.subtract(other.withComma));
  }

  public boolean isEmpty() {
    return count == 0;
  }

  public boolean isZero() {
    return withPoint.signum() == 0;
  }

  public boolean addsUpTo(CellSum total) {
    return isSum(withPoint, total.withPoint) || isSum(withComma, total.withComma);
  }

  public boolean averages(CellSum mean) {
    return !isEmpty() && (isMean(withPoint, mean.withPoint) || isMean(withComma, mean.withComma));
  }

  /** A word is longer than a currency, and a date has two separators inside. */
  private static boolean mayBeANumber(String text) {
    boolean hasDigit = false;
    int letters = 0;
    int separators = 0;
    for (int index = 0; index < text.length(); index++) {
      char next = text.charAt(index);
      hasDigit |= Character.isDigit(next);
      letters = Character.isLetter(next) ? letters + 1 : 0;
      separators += next == '-' || next == '/' ? 1 : 0;
      if (letters > LETTERS_OF_A_CURRENCY || separators > 1) {
        return false;
      }
    }
    return hasDigit;
  }

  private boolean isMean(BigDecimal sum, BigDecimal mean) {
    BigDecimal exact = sum.divide(BigDecimal.valueOf(count), SHEET_DIGITS);
    return exact.compareTo(mean.round(SHEET_DIGITS)) == 0 || roundsTo(exact, mean);
  }

  /**
   * Amounts that were rounded to be shown may each be off by half of their last place. Among many,
   * those errors mostly cancel out.
   */
  private boolean isSum(BigDecimal sum, BigDecimal total) {
    BigDecimal difference = sum.subtract(total).abs();
    int places = Math.max(sum.scale(), total.scale());
    long errors = Math.min(count, 4 * (long) Math.ceil(Math.sqrt((double) count)));
    BigDecimal slack = HALF.multiply(BigDecimal.valueOf(errors)).movePointLeft(places);
    return difference.compareTo(FLOATING_POINT_NOISE) < 0
        || sum.round(SHEET_DIGITS).compareTo(total.round(SHEET_DIGITS)) == 0
        || (places > 0 && difference.compareTo(slack) < 0)
        || (total.scale() > 0 && roundsTo(sum, total));
  }

  private static boolean roundsTo(BigDecimal exact, BigDecimal shown) {
    return exact.setScale(Math.max(0, shown.scale()), RoundingMode.HALF_UP).compareTo(shown) == 0;
  }
}
