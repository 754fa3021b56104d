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
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RepeatCheckTest {
  @TempDir private Path folder;

  @Test
  void aDifferenceOfInvoicesAndTheirPaymentsShowsTheTwoRollups() throws IOException {
    assertThat(problems("key: [id]", "key: [id]", "i.amount - p.amount"))
        .singleElement()
        .satisfies(
            problem -> {
              assertThat(problem.code()).isEqualTo(ProblemCode.REPEATED_IN_SUM);
              assertThat(problem.message())
                  .contains(
                      "`i.amount` once for each row of `p`",
                      "{name: i_amount, rollup: sum, from: i.amount, default: 0}",
                      "{name: p_amount, rollup: sum, from: p.amount, default: 0}");
            });
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          key: [id]                | key: [id]      | -p.amount + i.amount                      | true
          key: [id]                | key: [id]      | ROUND((i.net - COALESCE(p.net, 0)) / 2, 2) | true
          key: [id]                | key: [id]      | SUM(i.net * i.rate, p.fee)                | true
          key: [id]                | key: [id]      | MAX(i.amount - p.amount, 0)               | true
          key: [id]                | key: [id]      | IF(p.net > 0, i.net - p.net, i.net)       | true
          key: [id]                | key: [id]      | IF(i.net - p.net > 0, p.net, 0)           | false
          key: [id]                | key: [id]      | IF(p.net > 0, p.net, i.fee)               | false
          every: 1s                | key: [invoice] | i.amount - p.amount                       | true
          key: [id], unnest: lines | key: [id]      | i.shipping + i.lines.amount               | true
          key: [id]                | key: [invoice] | i.amount - p.amount                       | false
          unique: true             | unique: true   | i.amount - p.amount                       | false
          key: [id]                | key: [id]      | i.rate * p.amount - p.fee                 | false
          key: [id]                | key: [id]      | (p.price - i.discount) * p.count          | false
          key: [id]                | key: [id]      | p.amount - p.fee + 1                      | false
          key: [id], unnest: lines | key: [id]      | i.shipping + i.tax                        | false
          """)
  void onlyAPartThatTheJoinMayRepeatIsFound(
      String invoices, String payments, String formula, boolean repeats) throws IOException {
    assertThat(problems(invoices, payments, formula)).hasSize(repeats ? 1 : 0);
  }

  private List<Problem> problems(String invoices, String payments, String formula)
      throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("t.yaml"),
            """
            id: t
            sources: [{alias: i, file: i.json, %s}, {alias: p, file: p.csv, %s}]
            join: {match: [{fields: [i.id, p.invoice]}]}
            total: true
            columns: [{name: open, rollup: sum, formula: '%s'}]
            """
                .formatted(invoices, payments, formula));
    return Workspace.load(file, Connectors.installed()).selected().get(0).problems().inLineOrder();
  }
}
