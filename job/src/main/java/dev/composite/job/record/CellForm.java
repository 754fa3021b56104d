package dev.composite.job.record;

import dev.composite.config.value.Convention;
import dev.composite.config.value.Digits;
import dev.composite.config.value.Numbers;
import dev.composite.config.value.Texts;
import dev.composite.config.value.Times;
import dev.composite.config.value.Value;
import dev.composite.config.value.WrittenDate;
import dev.composite.config.value.WrittenNumber;
import java.math.BigDecimal;
import java.time.ZoneOffset;
import java.util.regex.Pattern;

/**
 * How one column writes its numbers or its dates. It gives each cell as a clean file would have it,
 * and leaves alone what it cannot read.
 */
sealed interface CellForm {
  /** A {@link Value.Failure} is a cell that would be misread if it were left. */
  Value read(Value.Text cell);

  /** A workbook's number has no form, but may be among amounts in several currencies. */
  default Value read(Value.Decimal cell) {
    return cell;
  }

  /** What is assumed, for people; nothing in the plain case. */
  default String assumption() {
    return "";
  }

  default CellForm inAnyCurrency() {
    return this;
  }

  /** Which of CR and DR a column has. */
  enum DebitsAndCredits {
    /** Its cells have not been looked through, or have neither. */
    UNKNOWN(""),
    BOTH("CR as positive and DR as negative"),
    DEBITS("DR as negative"),
    ONLY_CREDITS("CR as positive"),
    CREDITS_AMONG_OTHERS("CR as negative");

    final String assumption;

    DebitsAndCredits(String assumption) {
      this.assumption = assumption;
    }
  }

  /**
   * Numbers, whose decimal mark follows a convention.
   *
   * @param ordered whether text that is left would be put in the wrong order, and not refused
   * @param assumption about the mark
   * @param dashIsZero as in an accounting format
   * @param clash names two of the column's currencies, if its amounts are not to be used
   */
  record Numeric(
      Convention mark,
      boolean ordered,
      String assumption,
      boolean dashIsZero,
      DebitsAndCredits sides,
      String clash)
      implements CellForm {
    static boolean isDash(String cell) {
      String trimmed = Texts.trim(cell);
      return trimmed.length() == 1 && "-–—－".contains(trimmed);
    }

    /** With nothing to tell, a point is decimal, unless it is in an amount such as 1.234 €. */
    static boolean needsTelling(String cell, WrittenNumber number) {
      return !number.currency().isEmpty() || Digits.inAscii(cell).indexOf(',') >= 0;
    }

    static Value inSeveralCurrencies(Value cell, String clash) {
      return new Value.Failure(
          ("%s is among amounts in several currencies, such as %s; if they are kept apart or"
                  + " converted, set the source's `currencies` to `mixed`")
              .formatted(Texts.quote(cell.text()), clash));
    }

    @Override
    public CellForm inAnyCurrency() {
      return new Numeric(mark, ordered, assumption, dashIsZero, sides, "");
    }

    @Override
    public Value read(Value.Text cell) {
      boolean plain = Numbers.isPlain(cell.text());
      if (plain
          && (mark == Convention.FIRST
              || mark == Convention.UNTOLD
              || cell.text().indexOf('.') < 0)) {
        return cell;
      }
      WrittenNumber number = WrittenNumber.of(cell.text());
      if (number == null) {
        return dashIsZero && isDash(cell.text()) ? Value.of("0") : cell;
      }
      if (!clash.isEmpty() && !number.currency().isEmpty()) {
        return inSeveralCurrencies(cell, clash);
      }
      boolean undecided =
          number.isAmbiguous()
              && (mark == Convention.MIXED
                  || (mark == Convention.UNTOLD && needsTelling(cell.text(), number)));
      String numeral = mark == Convention.SECOND ? number.withComma() : number.withPoint();
      if (numeral != null && !undecided && knowsSignOf(number)) {
        boolean isReversed =
            sides == DebitsAndCredits.CREDITS_AMONG_OTHERS
                && number.side() == WrittenNumber.Side.CREDIT;
        return Value.of(isReversed ? new BigDecimal(numeral).negate().toPlainString() : numeral);
      }
      return (plain ? undecided : ordered)
          ? new Value.Failure(Texts.quote(cell.text()) + " " + number.advice())
          : cell;
    }

    @Override
    public Value read(Value.Decimal cell) {
      return clash.isEmpty() ? cell : inSeveralCurrencies(cell, clash);
    }

    private boolean knowsSignOf(WrittenNumber number) {
      return sides != DebitsAndCredits.UNKNOWN
          || number.side() == WrittenNumber.Side.UNMARKED
          || number.isZero();
    }
  }

  /**
   * Numbers that cannot be looked through before they are read, as in a topic. The first currency
   * to come is taken for the column's.
   */
  record InOneCurrency(Numeric numbers, Amounts amounts) implements CellForm {
    @Override
    public Value read(Value.Text cell) {
      WrittenNumber number = Numbers.isPlain(cell.text()) ? null : WrittenNumber.of(cell.text());
      if (number != null && !number.currency().isEmpty() && !number.isZero()) {
        String clash = amounts.clashOf(number.currency());
        if (!clash.isEmpty()) {
          return Numeric.inSeveralCurrencies(cell, clash);
        }
        amounts.seeCurrency(number.currency());
      }
      return numbers.read(cell);
    }

    @Override
    public String assumption() {
      return numbers.assumption();
    }

    @Override
    public CellForm inAnyCurrency() {
      return numbers;
    }
  }

  /** Beside dates in other forms, ISO text is rewritten too, so that all sort alike. */
  record Temporal(Convention order, boolean ordered, String assumption, boolean allIso)
      implements CellForm {
    @Override
    public Value read(Value.Text cell) {
      WrittenDate date =
          allIso && Times.read(cell, ZoneOffset.UTC) != null ? null : WrittenDate.of(cell.text());
      if (date == null) {
        return cell;
      }
      if (date.isAmbiguous() && (order == Convention.UNTOLD || order == Convention.MIXED)) {
        return ordered ? new Value.Failure(Texts.quote(cell.text()) + " " + date.advice()) : cell;
      }
      String iso =
          date.dayFirst() == null || (order == Convention.SECOND && date.isAmbiguous())
              ? date.monthFirst()
              : date.dayFirst();
      return iso == null ? cell : Value.of(iso);
    }
  }

  /** Text such as 1.2.10, which would pass for dates in a column that nothing needs to be dates. */
  record Versions() implements CellForm {
    @Override
    public Value read(Value.Text cell) {
      return cell;
    }

    @Override
    public String assumption() {
      return "text rather than dates";
    }
  }

  /**
   * For the fields that need not be numbers, in a source that declares a decimal comma. It changes
   * nothing but the marks.
   */
  record DecimalCommas() implements CellForm {
    private static final Pattern NUMBER =
        Pattern.compile(
            "[-+]?(?:[1-9]\\d{0,2}(?:[. \\u00A0\\u202F]\\d{3}){1,300}(?:,\\d+)?|\\d+,\\d+)");
    private static final Pattern THOUSANDS = Pattern.compile("[. \\u00A0\\u202F]");

    @Override
    public Value read(Value.Text cell) {
      String trimmed = Texts.trim(cell.text());
      return NUMBER.matcher(trimmed).matches()
          ? Value.of(THOUSANDS.matcher(trimmed).replaceAll("").replace(',', '.'))
          : cell;
    }
  }
}
