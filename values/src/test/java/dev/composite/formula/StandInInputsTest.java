package dev.composite.formula;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import dev.composite.config.value.Value;
import java.time.ZoneOffset;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StandInInputsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          blank * 2                   |      | true
          COALESCE(blank, 0)          | 0    | true
          IF(error = "Won", 1, 0)     | 0    | true
          IFERROR(error, 0)           | #N/A | true
          IFERROR(error * 1, 0)       | 0    | false
          IF(error = "#N/A", 0, error)| 0    | false
          IF(sound > 0, sound, blank) | 5    | false
          """)
  void aResultStandsInUnlessItsFormulaDealsWithTheFailure(
      String text, String shown, boolean standsIn) {
    Map<String, Value> inputs =
        Map.of(
            "blank", new Value.StandIn(Value.EMPTY, "why"),
            "error", new Value.StandIn(Value.of("#N/A"), "why"),
            "sound", Value.of(5));
    Formula formula = Formula.parse(text);

    Value result =
        formula.evaluateWithStandIns(name -> inputs.get(formula.names().get(name)), ZoneOffset.UTC);

    assertThat(result.text()).isEqualTo(requireNonNullElse(shown, ""));
    assertThat(result instanceof Value.StandIn).isEqualTo(standsIn);
  }
}
