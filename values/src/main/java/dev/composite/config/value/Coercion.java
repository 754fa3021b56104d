package dev.composite.config.value;

import java.math.BigDecimal;

/** When two key values are the same. */
public enum Coercion {
  STRING,
  NUMERIC,
  EXACT;

  /**
   * The value that stands for all that match this one. Under {@link #NUMERIC}, a value that is no
   * number comes back as folded text, so that it can still identify an output row.
   */
  public Value normalize(Value value) {
    if (value instanceof Value.Failure) {
      return Value.EMPTY;
    }
    return switch (this) {
      case STRING ->
          Value.of(value instanceof Value.Decimal ? value.text() : Texts.fold(value.text()));
      case NUMERIC -> {
        BigDecimal number = Numbers.read(value);
        yield number == null ? STRING.normalize(value) : Value.of(number);
      }
      case EXACT -> value;
    };
  }

  /** Whether a normalized value can never match, because it is not of this coercion's kind. */
  public boolean rejects(Value normalized) {
    return this == NUMERIC && normalized instanceof Value.Text;
  }
}
