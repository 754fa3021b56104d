package dev.composite.config.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.composite.config.definition.Problem;
import dev.composite.config.definition.ProblemCode;
import dev.composite.config.workspace.Workspace;
import dev.composite.spi.Connectors;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AggregateCheckTest {
  @TempDir private Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          formula: SUM(t.amount)                   | {name: total, rollup: sum, from: t.amount}
          formula: max(t.amount)                   | {name: total, rollup: max, from: t.amount}
          formula: "ROUND(MIN([t.Net Pay]) / 2, 1)" | {name: total, rollup: min, from: t.Net Pay}
          formula: SUM(t.price * t.count)          | {name: total, rollup: sum, formula: …}
          rollup: max, formula: SUM(t.amount)      | {name: total, rollup: sum, from: t.amount}
          rollup: sum, formula: t.net / SUM(t.net) | {name: total, rollup: sum, from: t.net}
          formula: COUNT(t.amount)                 | rollup: count
          formula: AVG(t.amount)                   | rollup: average
          """)
  void anAggregateIsRefusedWhereRowsCollapse(String column, String rollup) throws IOException {
    assertThat(problems("", "key: [g]", column))
        .singleElement()
        .satisfies(
            problem -> {
              assertThat(problem.code()).isEqualTo(ProblemCode.INVALID_FORMULA);
              assertThat(problem.message()).contains(rollup);
            });
  }

  @Test
  void elsewhereItIsAWarning() throws IOException {
    assertThat(
            Stream.of(
                problems("", "", "formula: SUM(t.amount)"),
                problems("", "key: [g]", "rollup: sum, formula: SUM(t.amount)"),
                problems(", where: t.day = MAX(t.day)", "key: [g]", "from: t.day")))
        .allSatisfy(
            problems ->
                assertThat(problems)
                    .extracting(Problem::code)
                    .containsExactly(ProblemCode.NO_EFFECT));
  }

  @Test
  void severalArgumentsAreNoAggregate() throws IOException {
    assertThat(problems("", "key: [g]", "formula: 'SUM(t.net, MAX(t.tax, 0))'")).isEmpty();
  }

  private List<Problem> problems(String shaping, String key, String column) throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("t.yaml"),
            """
            id: t
            sources: [{alias: t, file: t.csv%s}]
            %s
            columns: [{name: g, from: t.g}, {name: total, %s}]
            """
                .formatted(shaping, key, column));
    return Workspace.load(file, Connectors.installed()).selected().get(0).problems().inLineOrder();
  }
}
