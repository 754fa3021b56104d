package dev.composite.config.value;

import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import java.time.ZoneOffset;
import java.util.Collections;
import org.jspecify.annotations.Nullable;

/**
 * The numbers or times that a value can be read as, where no source declares its form: what a
 * reader has typed, or a published cell. A time without an offset is in UTC.
 *
 * @param usual with a decimal point, or with the day first; null if it cannot be read so
 * @param other with a decimal comma, or with the month first
 * @param isPlain whether it is as programs write it, and so is the usual one unless its column
 *     shows otherwise
 * @param currency as it is written; nothing if there is none
 */
public record Readings(
    @Nullable Value usual, @Nullable Value other, boolean isPlain, String currency) {
  private static final Readings NONE = new Readings(null, null, false, "");
  private static final int DIGITS_OF_A_GROUP = 3;

  public static Readings of(Value value) {
    BigDecimal number = Numbers.read(value);
    if (number != null) {
      return ofPlain(Value.of(number), value instanceof Value.Text ? value.text() : "");
    }
    Value time = Times.read(value, ZoneOffset.UTC);
    if (time != null) {
      return new Readings(time, time, true, "");
    }
    return value instanceof Value.Text ? ofWritten(value.text()) : NONE;
  }

  public boolean isNumber() {
    return any() instanceof Value.Decimal;
  }

  public boolean isTime() {
    return any() != null && !isNumber();
  }

  /** False only if both name a currency, and those differ. */
  public boolean mayBeIn(String otherCurrency) {
    return currency.isEmpty()
        || otherCurrency.isEmpty()
        || currency.equals(otherCurrency)
        || !Collections.disjoint(Currencies.meantBy(currency), Currencies.meantBy(otherCurrency));
  }

  public boolean hasTwo() {
    return usual != null && other != null && !usual.equals(other);
  }

  /** Null if there is none, or if nothing tells which of two is meant. */
  public @Nullable Value certain() {
    return hasTwo() && !isPlain ? null : any();
  }

  /** As in "1000 or 1", where there are two. */
  public String both() {
    return requireNonNull(usual).text() + " or " + requireNonNull(other).text();
  }

  /** For whoever has typed a text that has two. */
  public ValueException askWhich(String typed) {
    return new ValueException(
        "%s could be %s. Type one of those.".formatted(Texts.quote(typed), both()));
  }

  private @Nullable Value any() {
    return usual != null ? usual : other;
  }

  private static Readings ofPlain(Value number, String text) {
    int point = text.indexOf('.');
    if (point < 0) {
      return new Readings(number, number, true, "");
    }
    boolean mayBeGrouped = text.stripTrailing().length() - point - 1 == DIGITS_OF_A_GROUP;
    return new Readings(number, mayBeGrouped ? ofWritten(text).other : null, true, "");
  }

  private static Readings ofWritten(String text) {
    WrittenNumber number = WrittenNumber.of(text);
    if (number != null) {
      return new Readings(
          number(number.withPoint()), number(number.withComma()), false, number.currency());
    }
    WrittenDate date = WrittenDate.of(text);
    if (date == null) {
      return NONE;
    }
    boolean isDayFirst = date.dotted() && date.dayFirst() != null;
    return new Readings(
        time(date.dayFirst()), isDayFirst ? null : time(date.monthFirst()), false, "");
  }

  private static @Nullable Value number(@Nullable String numeral) {
    return numeral == null ? null : Value.of(new BigDecimal(numeral));
  }

  private static @Nullable Value time(@Nullable String iso) {
    return iso == null ? null : Times.read(Value.of(iso), ZoneOffset.UTC);
  }
}
