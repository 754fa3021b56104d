package dev.composite.connectors.formats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.composite.config.value.FieldNames;
import dev.composite.config.value.FieldType;
import dev.composite.config.value.Limits;
import dev.composite.config.value.Value;
import dev.composite.config.value.ValueJson;
import dev.composite.config.workspace.Workspace;
import dev.composite.spi.ConnectorException;
import dev.composite.spi.Connectors;
import dev.composite.spi.FileSource;
import dev.composite.spi.RawRecord;
import dev.composite.spi.RecordSink;
import dev.composite.spi.SourceFile;
import dev.composite.spi.files.FileListing;
import dev.composite.spi.files.FileRecords;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FileRecordsTest {
  private static final String OVERSIZED = "x".repeat(Limits.RECORD_CHARACTERS + 1);

  @TempDir private Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"\n", "\r\n", "\r"})
  void everyFormatReadsTheSameWithAnyLineEnd(String end) throws IOException {
    Map<String, String> files =
        Map.of(
            "a.csv", "\uFEFF id ,v,\n\n007,\"a,\"\"b\"\"\" ,\n,,\n2\n",
            "a.TSV", "id\tv\n007\ta,\"b\"\n2\t\n",
            "a.jsonl", "\uFEFF{\"id\":\"007\",\"v\":\"a,\\\"b\\\"\"}\n\n{\"id\":\"2\",\"v\":null}",
            "a.json", "[\n{\"id\":\"007\",\n\"v\":\"a,\\\"b\\\"\"},\n{\"id\":\"2\",\"v\":\"\"}]\n",
            "pretty.json", "{\n\"id\":\"007\",\"v\":\"a,\\\"b\\\"\"\n}\n{\n\"id\":\"2\"\n}\n");
    for (Map.Entry<String, String> file : files.entrySet()) {
      assertThat(read(file.getKey(), "", file.getValue().replace("\n", end)))
          .as(file.getKey())
          .containsExactly("{\"id\":\"007\",\"v\":\"a,\\\"b\\\"\"}", "{\"id\":\"2\"}");
    }
  }

  @Test
  void declaredFormsAreRead() throws IOException {
    Files.writeString(
        folder.resolve("a.txt"), "Málaga;1.233,5;1.2.3\n", Charset.forName("windows-1252"));
    assertThat(read("a.txt", ", header: [city, sum, sum], delimiter: ';',  encoding: windows-1252"))
        .containsExactly("{\"city\":\"Málaga\",\"sum\":\"1.233,5\",\"sum_2\":\"1.2.3\"}");
  }

  @Test
  void jsonIsFlattenedAndExact() throws IOException {
    assertThat(
            read(
                "a.jsonl",
                "",
                "{\"a\": {\"b\": {\"c\": 9007199254740993.10}}, \"tags\": [1.10, {\"x\": []}],"
                    + " \"ok\": true, \"half\": \"\\ud800\"}"))
        .containsExactly(
            "{\"a.b.c\":9007199254740993.1,\"tags\":\"[1.10,{\\\"x\\\":[]}]\",\"ok\":true,\"half\":\"?\"}");
  }

  @Test
  void aBadCsvRecordIsPlacedAndTheRestFlows() throws IOException {
    List<String> records =
        read(
            "a.csv",
            "",
            "id\n1,2\n\"3\"x\n\"" + OVERSIZED + "\n\n\"\n" + ",".repeat(20_000) + "x\n4,5\n6\n");
    assertThat(records).hasSize(6).last().isEqualTo("{\"id\":\"6\"}");
    assertThat(records.get(0)).startsWith("a.csv line 2: it has 2 cells and the header 1");
    assertThat(records.get(1)).startsWith("a.csv line 3: text follows a closing quote");
    assertThat(records.get(2)).startsWith("a.csv line 4: it is past the limit of 16 MB");
    assertThat(records.get(3)).startsWith("a.csv line 7: it is past the limit");
    assertThat(records.get(4)).startsWith("a.csv line 8: it has 2 cells");
  }

  @Test
  void aBadJsonRecordIsPlacedAndTheRestFlows() throws IOException {
    String deep = "{\"a\":".repeat(101) + "1" + "}".repeat(101);
    String deepArray = "{\"a\":" + "[".repeat(100) + "]".repeat(100) + "}";
    List<String> refused =
        List.of("7", deep, deepArray, "{\"n\": 1e1001}", "{\"n\": " + "9".repeat(1_001) + "}");
    assertThat(read("a.json", "", "[" + String.join(",", refused) + ", {\"id\": 1}]"))
        .zipSatisfy(
            List.of(
                "record 1: it is not a JSON object",
                "limit of 100",
                "limit of 100",
                "±1,000",
                "1,000 digits",
                "{\"id\":1}"),
            (record, part) -> assertThat(record).contains(part));
    assertThat(
            read(
                "a.jsonl",
                "",
                "{\"id\": \n{\"a\": 1} x\n{\"a\": \""
                    + OVERSIZED
                    + "\"}\n"
                    + deep
                    + "\n{\"id\": 1}"))
        .zipSatisfy(
            List.of(
                "line 1: the JSON",
                "line 2: the JSON is broken",
                "line 3: it is past the limit of 16 MB",
                "limit of 100",
                "{\"id\":1}"),
            (record, part) -> assertThat(record).contains(part));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          a.csv   | ``                     | is empty
          a.jsonl | ~~                     | is empty
          a.csv   | ,,~                    | has no header
          a.csv   | id~1~"open~2~          | line 3 of a.csv is never closed
          a.csv   | id~"open~2~"3"~        | line 2 of a.csv is not closed properly
          a.json  | [{"id": 1},~{"id": 2}  | at line 2
          a.json  | [{"id": 1}] [{}]       | goes on after its array
          """)
  void aFileThatCannotBeReadWholeIsUnreadable(String name, String content, String reason) {
    assertThatThrownBy(() -> read(name, "", content.replace('~', '\n')))
        .isInstanceOf(ConnectorException.class)
        .hasMessageContaining(reason);
  }

  @ParameterizedTest
  @ValueSource(strings = {"windows-1252", "UTF-16", "UTF-16LE"})
  void anotherEncodingIsToldEvenFromTheLastLineAndAWrongOneIsNeverMisread(String encoding)
      throws IOException {
    Files.writeString(
        folder.resolve("a.csv"),
        "city\n" + "Oslo\n".repeat(50_000) + "Málaga\n",
        Charset.forName(encoding));
    assertThat(read("a.csv", "")).hasSize(50_001).last().isEqualTo("{\"city\":\"Málaga\"}");
    assertThatThrownBy(() -> read("a.csv", ", encoding: UTF-8"))
        .isInstanceOf(ConnectorException.class)
        .hasMessageContaining("set `encoding`");
  }

  @Test
  void aGlobListsVisibleFilesInNameOrderAndNoticesAChange() throws IOException {
    Files.createDirectories(folder.resolve("in/old"));
    for (String name :
        List.of("in/b.csv", "in/a.csv", "in/.draft.csv", "in/old/c.csv", "in/a.txt", "[1].csv")) {
      Files.writeString(folder.resolve(name), "id\n");
    }
    assertThat(listing("in/*.csv", "").list())
        .extracting(SourceFile::name)
        .containsExactly("in/a.csv", "in/b.csv");
    assertThat(listing("**/?.csv", "").list())
        .extracting(SourceFile::name)
        .containsExactly("in/a.csv", "in/b.csv", "in/old/c.csv");
    assertThat(listing("[1].csv", "").list()).hasSize(1);
    assertThat(listing(folder.resolve("in/a.csv").toUri().toString(), "").list()).hasSize(1);
    assertThatThrownBy(() -> listing("in", "").list()).hasMessageContaining("write a glob");

    List<SourceFile> before = listing("in/*.csv", "").list();
    Files.writeString(folder.resolve("in/b.csv"), "id\n1\n");
    assertThatThrownBy(() -> listing("in/*.csv", "").checkUnchanged(before))
        .hasMessageContaining("changing while it is read");
  }

  @Test
  void foldersThatAreNamedAsFieldsGiveThemToEachRecord() throws IOException {
    String folders =
        "out/year=2026/at=10%3A30 a+b 5% Zo%C3%AB/gap=__HIVE_DEFAULT_PARTITION__/id=9/";
    Files.createDirectories(folder.resolve(folders));
    String fields = "\"year\":\"2026\",\"at\":\"10:30 a+b 5% Zoë\"}";
    assertThat(read(folders + "a=b.csv", "", "id,v\n1\n2,x\n"))
        .containsExactly("{\"id\":\"1\"," + fields, "{\"id\":\"2\",\"v\":\"x\"," + fields);
    assertThat(read(folders + "a.jsonl", "", "{\"id\":1}\n{\"id\":2,\"v\":3}\n"))
        .containsExactly("{\"id\":1," + fields, "{\"id\":2,\"v\":3," + fields);
  }

  private List<String> read(String name, String properties, String content) throws IOException {
    Files.writeString(folder.resolve(name), content);
    return read(name, properties);
  }

  private List<String> read(String name, String properties) throws IOException {
    List<String> records = new ArrayList<>();
    FileRecords.read(
        listing(name, properties).list().get(0),
        origin(name, properties).reading(),
        new RecordSink() {
          @Override
          public void header(String file, FieldNames fields, Map<String, FieldType> types) {}

          @Override
          public boolean record(RawRecord record) {
            Map<String, Value> cells = new LinkedHashMap<>();
            record
                .values()
                .forEach(value -> cells.put(record.fields().names().get(cells.size()), value));
            return records.add(
                record.problem() == null
                    ? ValueJson.object(cells)
                    : record.place().get() + ": " + record.problem());
          }
        });
    return records;
  }

  private FileListing listing(String location, String properties) throws IOException {
    return new FileListing(origin(location, properties));
  }

  private FileSource origin(String location, String properties) throws IOException {
    Path definition =
        Files.writeString(
            folder.resolve("t.yaml"),
            "id: t\ncolumns: all\nsources: [{alias: s, file: '"
                + location
                + "'"
                + properties
                + "}]");
    return (FileSource)
        Workspace.load(definition, Connectors.installed())
            .selected()
            .get(0)
            .plan()
            .sources()
            .get(0)
            .origin();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "name~Ann~Bob~Lee, Cyd",
        "name~Ann~a;b~Bob~Cyd",
        "name,city~~Ann,Oslo~Bob,Rome",
        "name,,~Ann,Oslo,1~Bob,Rome,2"
      })
  void aFirstLineThatMayBeTheHeaderIsNeverSkipped(String text) throws IOException {
    assertThat(read("a.csv", "", text.replace('~', '\n')).get(0))
        .matches("\\{\"name\":\"Ann\".*|a.csv line 2: it has 3 cells.*");
  }
}
