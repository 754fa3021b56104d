package dev.composite.formula;

import dev.composite.config.value.Value;
import java.time.Instant;
import java.time.ZoneId;
import java.util.stream.Stream;

/** Writes a column's values for people, by a pattern of the TEXT function. */
public record Display(String pattern, ZoneId zone) {
  private static final Formula TEXT = Formula.parse("TEXT(value, pattern)");

  public boolean isValid() {
    return Stream.of(Value.of(1), new Value.Timestamp(Instant.EPOCH))
        .map(this::format)
        .anyMatch(Value.Text.class::isInstance);
  }

  /** A value that the pattern does not fit is shown as it is. */
  public String of(Value value) {
    return format(value) instanceof Value.Text text ? text.text() : value.text();
  }

  private Value format(Value value) {
    return TEXT.evaluate(name -> name == 0 ? value : Value.of(pattern), zone);
  }
}
