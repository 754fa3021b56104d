package dev.composite.job.record;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.composite.config.plan.Plan;
import dev.composite.config.value.FieldNames;
import dev.composite.config.value.Value;
import dev.composite.config.workspace.Workspace;
import dev.composite.spi.Connectors;
import dev.composite.spi.RawRecord;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What {@code unpivot} makes of one record, from whichever source. */
class TotalColumnsTest {
  @TempDir private Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          Jan;Feb;Total                           | 10;20;30           | Jan;Feb         | 0
          Gesamt;Jan;Feb                          | 1.002,5;1.000;2,5  | Jan;Feb         | 0
          Jan;Feb;Q1 Total;Apr;May;Q2 Total;Total | 1;2;3;4;;4;7       | Jan;Feb;Apr     | 0
          Total;Q1 Total;Jan;Feb;Q2 Total;Apr     | 7;3;1;2;4;4        | Jan;Feb;Apr     | 0
          Feb;Total;Jan;Mar                       | 2;7;1;4            | Feb;Jan;Mar     | 0
          Oslo;Bergen;North Total;Rome;South Total | 1;2;3;4;4         | Oslo;Bergen;Rome | 0
          A plan;A real;B plan;B real;Total plan;Total real | 1;2;4;8;5;10 | A plan;A real;B plan;B real | 0
          web;shop;total_sales                    | $10;($4);$6        | web;shop        | 0
          Jan;Feb;Total                           | 0;;0               | Jan             | 0
          Jan;Feb;Total                           | 10;20;#NOT_CALCULATED | Jan;Feb      | 0
          Jan;Feb;Total                           | 5;-5;$ -           | Jan;Feb         | 0
          Partial;Total                           | yes;no             | Partial;Total   | 0
          Umsatz;Kosten;Ergebnis                  | 30;20;10           | Umsatz;Kosten;Ergebnis | 0
          Jan;Feb;Total;Share                     | 10;20;30;5%        | Jan;Feb;Share   | 0
          Jan;Feb;Total                           | 10;20;95           | Jan;Feb         | 1
          Jan;Feb;Total Widgets                   | 10;20;95           | Jan;Feb         | 1
          Oslo;Rome;Q1 Total;Total                | 10;20;95;30        | Oslo;Rome       | 1
          Premium;Fee;Sum insured                 | 10;20;30           | Premium;Fee;Sum insured | 0
          Shell;BP;Total Energies                 | 10;20;95           | Shell;BP;Total Energies | 0
          Staff;Shops;Total revenue               | 10;20;95           | Staff;Shops;Total revenue | 0
          Total 2025;Total 2026                   | 10;10              | Total 2025;Total 2026 | 0
          Q1 Total;Q2 Total;Total                 | 10;20;30           | Q1 Total;Q2 Total | 0
          Total                                   | 10                 | Total           | 0
          """)
  void aColumnThatAddsUpOthersMakesNoRow(String names, String cells, String rows, int bad)
      throws IOException {
    RecordShaper shaper = shaper("");
    assertThat(namesOfRows(shaper, record(names, cells))).isEqualTo(rows);
    assertThat(shaper.shape(record(names, cells)).content().allFindings())
        .hasSize(bad)
        .allMatch(finding -> finding.detail().contains("labelled as a total"));
  }

  @Test
  void itIsShownAsAssumedAndCanBeTurnedOff() throws IOException {
    RawRecord record = record("Jan;Feb;Total", "10;20;30");
    RecordShaper shaper = shaper("");
    shaper.shape(record);
    shaper.shape(record);
    assertThat(shaper.schema().assumptions())
        .containsExactly("s.csv: a total in `Total` (unless `asWritten: [totals]`).");
    assertThat(namesOfRows(shaper(", asWritten: [totals]"), record)).isEqualTo("Jan;Feb;Total");
    assertThat(namesOfRows(shaper(", rename: {Total: Year}"), record)).isEqualTo("Jan;Feb;Year");
  }

  private static String namesOfRows(RecordShaper shaper, RawRecord record) {
    return shaper.cells(record).stream().map(row -> row.get("name").text()).collect(joining(";"));
  }

  private static RawRecord record(String names, String cells) {
    return new RawRecord(
        () -> "line 2",
        new FieldNames(List.of(("dept;" + names).split(";", -1))),
        Stream.of(("sales;" + cells).split(";", -1)).map(Value::of).toList(),
        null);
  }

  private RecordShaper shaper(String properties) throws IOException {
    Files.writeString(
        folder.resolve("t.yaml"),
        """
        id: t
        columns: all
        sources: [{alias: s, file: s.csv, unpivot: {keep: [dept], name: name, value: value}%s}]
        """
            .formatted(properties),
        UTF_8);
    Plan plan = Workspace.load(folder, Connectors.installed()).selected().get(0).plan();
    return new RecordShaper(plan, plan.sources().get(0));
  }
}
