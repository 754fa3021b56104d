package dev.composite.config.value;

import java.io.Serializable;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;

/** What a cell holds. Two values are equal when their type and their content are. */
public sealed interface Value extends Serializable {
  Value EMPTY = new Empty();
  Value TRUE = new Bool(true);
  Value FALSE = new Bool(false);

  /** The value as people read it: numbers plain, dates in ISO form, and nothing for empty. */
  String text();

  boolean isEmpty();

  /** Text, or empty for text of no length: the two are never told apart. */
  static Value of(String text) {
    return text.isEmpty() ? EMPTY : new Text(text);
  }

  static Value of(BigDecimal number) {
    return new Decimal(number);
  }

  static Value of(long number) {
    return new Decimal(BigDecimal.valueOf(number));
  }

  static Value of(boolean truth) {
    return truth ? TRUE : FALSE;
  }

  /**
   * Every value but the empty one. A default method in {@code Value} itself could deadlock two
   * threads that load the constants above.
   */
  sealed interface Present extends Value {
    @Override
    default boolean isEmpty() {
      return false;
    }
  }

  record Empty() implements Value {
    @Override
    public boolean isEmpty() {
      return true;
    }

    @Override
    public String text() {
      return "";
    }
  }

  record Text(String text) implements Present {}

  /**
   * A number, held without trailing zeros so that 1 and 1.0 are one value.
   *
   * @param error how far the true number may lie from it; zero unless {@link Decimals} has cut one
   */
  record Decimal(BigDecimal number, BigDecimal error) implements Present {
    public Decimal {
      number = number.stripTrailingZeros();
      error = error.signum() == 0 ? BigDecimal.ZERO : error.stripTrailingZeros();
    }

    public Decimal(BigDecimal number) {
      this(number, BigDecimal.ZERO);
    }

    public boolean isExact() {
      return error.signum() == 0;
    }

    public Decimal negate() {
      return new Decimal(number.negate(), error);
    }

    @Override
    public String text() {
      // The shortest way to the digits of a whole number, which keys so often are.
      return number.scale() == 0 && number.precision() < 19
          ? Long.toString(number.longValue())
          : number.toPlainString();
    }
  }

  /** A list, or one of its objects. It is nested where the output is JSON, and else text. */
  record Document(String text) implements Present {}

  record Bool(boolean truth) implements Present {
    @Override
    public String text() {
      return String.valueOf(truth);
    }
  }

  record Date(LocalDate date) implements Present {
    @Override
    public String text() {
      return date.toString();
    }
  }

  record Timestamp(Instant instant) implements Present {
    @Override
    public String text() {
      return instant.toString();
    }
  }

  /**
   * Why a formula gave no value. It travels with the row in place of a cell, so that removing the
   * row also removes the failure. It is published as an empty cell and an error, never as itself.
   */
  record Failure(String cause) implements Present {
    @Override
    public String text() {
      return "";
    }
  }

  /**
   * What is shown in place of a cell that has failed, or is worked out from one: nothing, a
   * default, a sum that lacks a row, or a spreadsheet's error. The table has the shown value, and
   * no planning tool is sent it.
   */
  record StandIn(Value shown, String cause) implements Value {
    /** Any other value is shown as it is. */
    public static Value shown(Value value) {
      return value instanceof StandIn standIn ? standIn.shown : value;
    }

    @Override
    public boolean isEmpty() {
      return shown.isEmpty();
    }

    @Override
    public String text() {
      return shown.text();
    }
  }
}
