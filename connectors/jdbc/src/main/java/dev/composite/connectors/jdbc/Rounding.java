package dev.composite.connectors.jdbc;

import dev.composite.config.value.FieldType;
import dev.composite.config.value.Numbers;
import dev.composite.config.value.Texts;
import dev.composite.config.value.Value;
import dev.composite.config.value.ValueException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a column of numbers makes of one that it has too few digits for. */
record Rounding(UnaryOperator<BigDecimal> kept) {
  private static final int DECIMALS_THAT_COUNT = 2;
  private static final BigDecimal HALF_OF_THE_LAST = new BigDecimal("0.005");
  private static final Pattern SCALED = Pattern.compile("\\w+\\(\\d+, ?(-?\\d+)\\).*");

  static final Rounding TO_A_DOUBLE =
      new Rounding(
          number ->
              Double.isFinite(number.doubleValue())
                  ? BigDecimal.valueOf(number.doubleValue())
                  : BigDecimal.ZERO);

  private static final Rounding TO_A_FLOAT =
      new Rounding(
          number ->
              Float.isFinite(number.floatValue())
                  ? new BigDecimal(Float.toString(number.floatValue()))
                  : BigDecimal.ZERO);

  /** For a server's type. Empty if it keeps all the digits that count, or refuses the number. */
  static Optional<Rounding> of(TableColumn column) {
    String type = column.typeName();
    if (column.money() != null) {
      return Optional.of(toScale(column.money().decimals()));
    }
    if (column.type() != FieldType.NUMBER) {
      return Optional.empty();
    }
    Matcher scaled = SCALED.matcher(type);
    int scale = scaled.matches() ? Integer.parseInt(scaled.group(1)) : DECIMALS_THAT_COUNT;
    if (scale < DECIMALS_THAT_COUNT) {
      return Optional.of(toScale(scale));
    }
    if (type.startsWith("double")) {
      return Optional.of(TO_A_DOUBLE);
    }
    return type.startsWith("real") || type.startsWith("float")
        ? Optional.of(TO_A_FLOAT)
        : Optional.empty();
  }

  private static Rounding toScale(int scale) {
    return new Rounding(number -> number.setScale(scale, RoundingMode.HALF_UP));
  }

  /** Throws a {@link ValueException} if the whole part or the first two decimals would change. */
  void check(Value value) {
    BigDecimal number = Numbers.read(value);
    if (number != null
        && kept.apply(number).subtract(number).abs().compareTo(HALF_OF_THE_LAST) > 0) {
      throw new ValueException(
          Texts.quote(value.text()) + " would be rounded; give the column a type that holds it");
    }
  }
}
