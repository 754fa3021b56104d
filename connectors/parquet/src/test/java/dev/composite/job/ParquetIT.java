package dev.composite.job;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.composite.config.value.Value;
import dev.composite.operators.runtime.Tuning;
import dev.composite.store.rows.PublishedRows;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** DuckDB writes the files. */
class ParquetIT {
  private static final String ROWS =
      """
      SELECT i AS id, (i * 1.25)::DECIMAL(9, 2) AS small, (i * 100000000000.001)::DECIMAL(30, 3) AS large, i / 4 AS quarter, i % 2 = 0 AS even,
        DATE '2026-01-01' + (i % 400)::INT AS day, TIMESTAMP '2026-01-01 10:00:00.000001' + to_hours(i) AS seen, CASE WHEN i % 3 > 0 THEN 'Zoë ' || i % 7 END AS name,
        CASE WHEN i % 5 > 0 THEN {city: 'c' || i % 9, geo: {zone: i % 4}} END AS address, [i, i + 1] AS pair
      FROM range(2100) AS numbers(i)\
      """;
  private static final String DEFINITION =
      """
      timezone: Europe/Oslo
      sources: [{alias: s, file: %s, key: [id], types: {id: number, small: number, large: number, quarter: number, even: boolean, day: date, seen: timestamp, address.geo.zone: number}}]
      columns: all
      """;

  private static List<List<Value>> ofCsv;

  @TempDir private Path folder;

  @BeforeAll
  static void buildFromCsv(@TempDir Path folder) throws Exception {
    copy(
        "SELECT * EXCLUDE (address, pair), address.city AS \"address.city\", address.geo.zone AS"
            + " \"address.geo.zone\", to_json(pair) AS pair FROM ("
            + ROWS
            + ")",
        folder.resolve("s.csv"),
        "HEADER");
    try (TestTable table = tableIn(folder)) {
      table.define(DEFINITION.formatted("s.csv"));
      assertThat(table.build().rows()).isEqualTo(2100);
      ofCsv = table.rows().stream().map(PublishedRows.PublishedRow::values).toList();
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "COMPRESSION snappy",
        "COMPRESSION gzip",
        "COMPRESSION zstd, PARQUET_VERSION V2",
        "COMPRESSION brotli",
        "COMPRESSION lz4_raw"
      })
  void twoRowGroupsGiveTheSameTableAsTheirCsv(String options) throws Exception {
    copy(ROWS, "s.parquet", "ROW_GROUP_SIZE 2048, " + options);
    try (TestTable table = tableIn(folder)) {
      table.define(DEFINITION.formatted("s.parquet"));
      assertThat(table.build().errors()).isEmpty();
      assertThat(table.rows()).map(PublishedRows.PublishedRow::values).isEqualTo(ofCsv);
    }
  }

  @Test
  void aFileThatIsGzippedAsAWholeGivesTheSameTable() throws Exception {
    copy(ROWS, "plain", "FORMAT parquet");
    try (OutputStream packed =
        new GZIPOutputStream(Files.newOutputStream(folder.resolve("s.parquet.gz")))) {
      Files.copy(folder.resolve("plain"), packed);
    }
    try (TestTable table = tableIn(folder)) {
      table.define(DEFINITION.formatted("s.parquet.gz"));

      assertThat(table.build().errors()).isEmpty();
      assertThat(table.rows()).map(PublishedRows.PublishedRow::values).isEqualTo(ofCsv);
    }
  }

  @Test
  void aBadCellLeavesTheOtherColumnsOfLaterRowsInStep() throws Exception {
    copy(
        "FROM (VALUES ('spoilt', 1, [10]), ('sound', 2, [20])) AS rows(name, id, list)",
        "s.parquet",
        "COMPRESSION uncompressed");
    Path file = folder.resolve("s.parquet");
    Files.writeString(
        file, Files.readString(file, ISO_8859_1).replace("spoilt", "spöilt"), ISO_8859_1);
    try (TestTable table = tableIn(folder)) {
      table.define("sources: [{alias: s, file: s.parquet, key: [id]}]\ncolumns: all");

      assertThat(table.build().errors().toString()).contains("row 1", "`name` is not UTF-8");
      assertThat(table.rows())
          .map(PublishedRows.PublishedRow::values)
          .containsExactly(List.of(Value.of("sound"), Value.of(2), Value.of("[20]")));
    }
  }

  @Test
  void aListIsUnnestedAndAColumnThatIsNotUsedIsNotDecoded() throws Exception {
    copy(
        "SELECT 'abcdefgh' AS unused, 1 AS id, [{sku: 'a', n: 2}, {sku: 'a', n: 3}] AS lines",
        "s.parquet",
        "COMPRESSION snappy");
    byte[] bytes = Files.readAllBytes(folder.resolve("s.parquet"));
    Arrays.fill(bytes, 5, 25, (byte) 0xff);
    Files.write(folder.resolve("s.parquet"), bytes);
    try (TestTable table = tableIn(folder)) {
      String definition = "sources: [{alias: s, file: s.parquet, key: [id], unnest: lines}]\n";
      table.define(
          definition
              + "key: [sku]\n"
              + "columns: [{name: sku, from: s.lines.sku}, {name: n, from: s.lines.n, rollup:"
              + " sum}]");
      assertThat(table.build().errors()).isEmpty();
      assertThat(table.rows())
          .singleElement()
          .extracting(PublishedRows.PublishedRow::values)
          .isEqualTo(List.of(Value.of("a"), Value.of(5)));
      table.define(definition + "columns: all");
      assertThat(table.build().errors().toString())
          .contains("SOURCE_UNREADABLE", "s.parquet cannot be read as Parquet");
    }
  }

  @Test
  void aPartitionedExportHasTheFieldsOfItsFoldersAndNotItsUnfinishedFiles() throws Exception {
    copy(
        "FROM (VALUES (1, 'a/b'), (2, 'a/b'), (3, 'Zoë')) AS rows(id, region)",
        "out",
        "FORMAT parquet, PARTITION_BY region");
    Files.createDirectories(folder.resolve("out/_temporary/region=c"));
    copy("SELECT 4 AS id", "out/_temporary/region=c/part.parquet", "FORMAT parquet");
    try (TestTable table = tableIn(folder)) {
      table.define(
          """
          sources: [{alias: s, file: out/**/*.parquet}]
          key: [region]
          columns: [{name: region, from: s.region}, {name: n, from: s.region, rollup: count}]
          """);
      assertThat(table.build().errors()).isEmpty();
      assertThat(table.rows())
          .map(PublishedRows.PublishedRow::values)
          .containsExactlyInAnyOrder(
              List.of(Value.of("a/b"), Value.of(2)), List.of(Value.of("Zoë"), Value.of(1)));
    }
  }

  @Test
  void aFileThatIsCutShortIsUnreadable() throws Exception {
    copy(ROWS, "s.parquet", "COMPRESSION zstd");
    byte[] whole = Files.readAllBytes(folder.resolve("s.parquet"));
    Files.write(folder.resolve("s.parquet"), Arrays.copyOf(whole, whole.length / 2));
    try (TestTable table = tableIn(folder)) {
      table.define(DEFINITION.formatted("s.parquet"));
      assertThat(table.build().errors().toString()).contains("SOURCE_UNREADABLE", "cut short");
    }
  }

  @Test
  void timesAtTheEdgesKeepTheirMeaning() throws Exception {
    copy(
        "SELECT 'infinity'::DATE AS a, '-infinity'::TIMESTAMP AS b, TIME '24:00:00' AS c, INTERVAL"
            + " '3 days 90 seconds' AS d",
        "s.parquet",
        "COMPRESSION snappy");
    try (TestTable table = tableIn(folder)) {
      table.define("sources: [{alias: s, file: s.parquet}]\ncolumns: all");
      table.build();
      assertThat(table.rows().get(0).values())
          .map(Value::text)
          .containsExactly("infinity", "-infinity", "24:00:00", "P0M3DT1M30S");
    }
  }

  private static TestTable tableIn(Path folder) {
    return new TestTable(folder).tuned(Tuning.DEFAULT, 1);
  }

  private void copy(String query, String name, String options) throws SQLException {
    copy(query, folder.resolve(name), options);
  }

  private static void copy(String query, Path file, String options) throws SQLException {
    try (Connection database = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = database.createStatement()) {
      statement.execute("COPY (%s) TO '%s' (%s)".formatted(query, file, options));
    }
  }
}
