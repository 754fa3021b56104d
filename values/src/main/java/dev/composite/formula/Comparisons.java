package dev.composite.formula;

import dev.composite.config.value.Decimals;
import dev.composite.config.value.FieldType;
import dev.composite.config.value.Numbers;
import dev.composite.config.value.Texts;
import dev.composite.config.value.Times;
import dev.composite.config.value.Value;
import dev.composite.config.value.ValueException;
import dev.composite.config.value.WrittenDate;
import dev.composite.config.value.WrittenNumber;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.stream.Stream;

/** Compares two values in a formula: as numbers or times where both read as such, else as text. */
final class Comparisons {
  private Comparisons() {}

  static boolean equal(Value left, Value right, ZoneId zone) {
    if (left instanceof Value.Bool || right instanceof Value.Bool) {
      return Texts.fold(left.text()).equals(Texts.fold(right.text()));
    }
    refuseWrittenDates(left, right, zone, false);
    if (left.equals(right)) {
      return true;
    }
    OptionalInt order = bothRead(left, right, zone);
    if (order.isEmpty() && (mayMean(left, right) || mayMean(right, left))) {
      throw notPlain(left, right);
    }
    return order.equals(OptionalInt.of(0));
  }

  /** Fails where a number or a date meets a value that is none, since any answer would mislead. */
  static int compare(Value left, Value right, ZoneId zone) {
    OptionalInt order = bothRead(left, right, zone);
    if (order.isPresent()) {
      return order.getAsInt();
    }
    if (isANumberInAnyForm(left) && isANumberInAnyForm(right)) {
      throw notPlain(left, right);
    }
    if (left instanceof Value.Decimal || right instanceof Value.Decimal) {
      return Decimals.compare(Decimals.require(left), Decimals.require(right));
    }
    if (FieldType.of(left).isTime() || FieldType.of(right).isTime()) {
      return compareTimes(left, right, zone);
    }
    refuseWrittenDates(left, right, zone, true);
    return Texts.compareByCodePoint(left.text(), right.text());
  }

  private static boolean isANumberInAnyForm(Value value) {
    return Numbers.read(value) != null || WrittenNumber.of(value.text()) != null;
  }

  /** Whether text such as 1,000 is one way to write a number. */
  private static boolean mayMean(Value text, Value plain) {
    BigDecimal number = Numbers.read(plain);
    WrittenNumber written = number == null ? null : WrittenNumber.of(text.text());
    return written != null
        && Stream.of(written.withPoint(), written.withComma())
            .filter(Objects::nonNull)
            .anyMatch(numeral -> new BigDecimal(numeral).compareTo(number) == 0);
  }

  private static ValueException notPlain(Value left, Value right) {
    return new ValueException(
        Texts.quote((Numbers.read(left) == null ? left : right).text())
            + " cannot be compared as a number; write 1234.5 in a formula, and declare a field's"
            + " form with the source's `decimal`");
  }

  /** A date that is not ISO text compares wrongly with one that is, and sorts wrongly with any. */
  private static void refuseWrittenDates(Value left, Value right, ZoneId zone, boolean forOrder) {
    int iso = (Times.read(left, zone) == null ? 0 : 1) + (Times.read(right, zone) == null ? 0 : 1);
    if ((iso == 1 || (iso == 0 && forOrder))
        && Stream.of(left, right)
            .allMatch(
                side -> Times.read(side, zone) != null || WrittenDate.of(side.text()) != null)) {
      throw new ValueException(
          Texts.quote((Times.read(left, zone) == null ? left : right).text())
              + " cannot be compared as a date; write 2026-01-31 in a formula, and declare a"
              + " field's form under `types`");
    }
  }

  private static OptionalInt bothRead(Value left, Value right, ZoneId zone) {
    BigDecimal leftNumber = Numbers.read(left);
    BigDecimal rightNumber = Numbers.read(right);
    if (leftNumber != null && rightNumber != null) {
      return OptionalInt.of(
          Decimals.compare(decimal(left, leftNumber), decimal(right, rightNumber)));
    }
    if (Times.read(left, zone) != null && Times.read(right, zone) != null) {
      return OptionalInt.of(compareTimes(left, right, zone));
    }
    return OptionalInt.empty();
  }

  private static Value.Decimal decimal(Value value, BigDecimal read) {
    return value instanceof Value.Decimal decimal ? decimal : new Value.Decimal(read);
  }

  private static int compareTimes(Value left, Value right, ZoneId zone) {
    return Times.require(left, zone).toInstant().compareTo(Times.require(right, zone).toInstant());
  }
}
