package dev.composite.job.record;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.composite.config.plan.Plan;
import dev.composite.config.table.Header;
import dev.composite.config.workspace.Workspace;
import dev.composite.spi.Connectors;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class HeaderCheckTest {
  private static final List<Header> HEADERS =
      List.of(new Header("s.csv", List.of("id", "amount", "Due Date")));

  @TempDir private Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          where: s.amont > 0                                | no field `amont`, which the definition uses. Did you mean `amount`?
          compute: {twice: s.amont * 2}, where: s.twice > 0 | Did you mean `amount`?
          updatedAt: amont                                  | Did you mean `amount`?
          types: {amont: number}                            | Did you mean `amount`?
          rename: {amont: net}                              | no field `amont`, which the definition uses. Did you mean `amount`?
          rename: {amount: net}, where: s.nett > 0          | Did you mean `net`?
          rename: {amount: net}, where: s.amount > 0        | `rename` gives it another name
          unpivot: {keep: [id, amont], name: n, value: v}   | Did you mean `amount`?
          unpivot: {keep: [amount], name: n, value: v}      | the field `id` of s.csv, which `unpivot` turns into rows
          """)
  void aFieldIsNeededWhereverItIsNamed(String properties, String message) throws IOException {
    HeaderCheck check = checkOf(properties);

    assertThatThrownBy(() -> check.refuseLack(List.of(), HEADERS)).hasMessageContaining(message);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "types: {duedate: date}",
        "rename: {Sum: amount}",
        "rename: {Note: note}, optional: [Note]",
        "rename: {Note: note}, optional: [note]",
        "where: s.extra.size > 0, optional: [extra]",
        "types: {twice: number}, compute: {twice: s.amount * 2}",
        "unpivot: {keep: [id], name: n, value: v}, types: {v: number}",
        "unnest: amount, types: {amount.net: number}, where: s._position > 1"
      })
  void aFieldThatIsMadeOrOptionalOrSpeltOtherwiseIsNotMissed(String properties) throws IOException {
    HeaderCheck check = checkOf(properties);

    assertThatCode(() -> check.refuseLack(List.of(), HEADERS)).doesNotThrowAnyException();
  }

  private HeaderCheck checkOf(String properties) throws IOException {
    Files.writeString(
        folder.resolve("t.yaml"),
        "id: t\nsources: [{alias: s, file: s.csv, %s}]\ncolumns: [{name: id, from: s.id}]"
            .formatted(properties));
    Plan plan = Workspace.load(folder, Connectors.installed()).selected().get(0).plan();
    return new HeaderCheck(plan, plan.sources().get(0));
  }
}
