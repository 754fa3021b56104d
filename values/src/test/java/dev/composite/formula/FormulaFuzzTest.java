package dev.composite.formula;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.composite.config.value.FieldType;
import dev.composite.config.value.Need;
import dev.composite.config.value.Value;
import dev.composite.config.value.ValueException;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Random formulas, most of them nearly valid, on awkward values. {@code -Dfuzz.minutes=10} keeps
 * going.
 */
class FormulaFuzzTest {
  private static final int ROUNDS_IN_CI = 20_000;
  private static final List<String> OPERATORS =
      List.of("+", "-", "*", "/", "^", "&", "=", "<>", "<", ">=", " AND ", " OR ");
  private static final List<String> ATOMS =
      List.of(
          "0",
          "1",
          "-1",
          "2.5",
          "1e1000",
          "1e-1000",
          "999999999",
          "2147483648",
          "a",
          "b.c",
          "[x y]",
          "TRUE",
          "\"\"",
          "\"D\"",
          "\"0.00\"",
          "\"yyyy-MM\"",
          "\"#,##0\"",
          "\"9999-12-31\"",
          "\"0000-01-01T00:00+18:00\"",
          "\"é😀\"");
  private static final List<Value> VALUES =
      List.of(
          Value.EMPTY,
          Value.TRUE,
          Value.of("1,234"),
          Value.of("01/02/2026"),
          Value.of("x".repeat(5_000)),
          Value.of(new BigDecimal("9".repeat(1_000))),
          new Value.Date(LocalDate.of(9999, 12, 31)),
          new Value.Timestamp(Instant.EPOCH));
  private static final String NOISE = "()[]\",.%!'\\\0 e-";

  private final List<String> functions = List.copyOf(Functions.names());
  private final Random random = new Random(Long.getLong("fuzz.seed", 1));

  @Test
  void aFormulaIsRefusedWithAReasonOrGivesAValue() {
    Instant end = Instant.now().plus(Duration.ofMinutes(Long.getLong("fuzz.minutes", 0)));
    long parsed = 0;
    for (long round = 0; round < ROUNDS_IN_CI || Instant.now().isBefore(end); round++) {
      String text = damage(expression(4));
      Formula formula;
      try {
        formula = Formula.parse(text);
      } catch (ValueException refused) {
        assertThat(refused.reason()).as(text).isNotBlank();
        continue;
      }
      parsed++;
      List<Value> inputs = formula.names().stream().map(name -> pick(VALUES)).toList();
      FieldType type =
          formula.resultType(
              name -> inputs.get(name).isEmpty() ? null : FieldType.of(inputs.get(name)));
      formula.traceNeeds(
          Need.A_NUMBER,
          formula.names(),
          (name, need) -> assertThat(formula.names()).contains(name));
      Value result = formula.evaluate(inputs::get, ZoneId.of("Pacific/Apia"));
      if (result instanceof Value.Failure failure) {
        assertThat(failure.cause()).as(text).doesNotContain("internal fault");
      } else if (type != null && !result.isEmpty()) {
        boolean isWhole = result instanceof Value.Decimal decimal && decimal.number().scale() <= 0;
        assertThat(type == FieldType.INTEGER && isWhole ? type : FieldType.of(result))
            .as(text)
            .isEqualTo(type);
      }
    }
    assertThat(parsed).isGreaterThan(ROUNDS_IN_CI / 10);
  }

  @Test
  void onlyAFunctionThatGivesBackAnArgumentHasNoTypeOfItsOwn() {
    List<FieldType> unknown = Collections.nCopies(3, null);

    assertThat(functions)
        .filteredOn(name -> Functions.named(name).signature().result().of(unknown) == null)
        .containsExactly("COALESCE", "IF", "IFERROR", "IFS", "MAX", "MIN", "NULLIF", "SWITCH");
  }

  private String expression(int depth) {
    return switch (depth == 0 ? 0 : random.nextInt(7)) {
      case 0, 1 -> pick(ATOMS);
      case 2 -> expression(depth - 1) + pick(OPERATORS) + expression(depth - 1);
      case 3 -> pick(List.of("", "-", "NOT ")) + "(" + expression(depth - 1) + ")";
      default ->
          Stream.generate(() -> expression(depth - 1))
              .limit(1 + random.nextInt(3))
              .collect(joining(",", pick(functions) + "(", ")"));
    };
  }

  private String damage(String text) {
    int place = random.nextInt(text.length());
    return switch (random.nextInt(12)) {
      case 0 -> text.substring(0, place);
      case 1 ->
          text.substring(0, place)
              + NOISE.charAt(random.nextInt(NOISE.length()))
              + text.substring(place);
      case 2 -> text.substring(0, place).repeat(random.nextInt(200)) + text;
      default -> text;
    };
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
