package dev.composite.job.poll;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.composite.config.plan.Plan;
import dev.composite.config.value.Keys;
import dev.composite.config.value.Schema;
import dev.composite.config.value.Value;
import dev.composite.config.workspace.Workspace;
import dev.composite.operators.flow.SourceContent;
import dev.composite.operators.flow.SourceEvent;
import dev.composite.spi.ConnectorException;
import dev.composite.spi.Connectors;
import dev.composite.store.JobScope;
import dev.composite.store.Store;
import dev.composite.store.StoreAddress;
import dev.composite.store.sources.KeptRecord;
import dev.composite.store.sources.KeptRecords;
import dev.composite.store.sources.KeptRecordsWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.flink.metrics.SimpleCounter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a source's files come to, once their forms are told and their records shaped. */
class FilePollersTest {
  @TempDir private Path folder;

  private int writes;
  private Plan plan;
  private Poller.Read read;

  /** What a job would have after all the polls so far, by key. */
  private final Map<String, String> held = new TreeMap<>();

  /**
   * Files are divided by a slash. A number in doubt stays as typed, or fails, which is shown as a
   * question mark.
   */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          n;price~1.500;2,50~250;3     | 1500~250     | the decimal comma of other columns in `n`
          n~1.500 / n;p~2,5;a              | 1500~2.5     | the decimal comma of other columns in `n`
          n;p~1.500;2.5 / n;p~2,5;a        | 1.500~2.5    |
          n;price~1.500;2,50~2.5;3     | 1.500~2.5    |
          n,ids~1.500,"1,2"~2,"1,2,3"  | 1.500~2      | a decimal point rather than thousands in `n`
          n;p;q~1.500;2,5;2.5          | ?            |
          n;p~1.500;a~12.250;b~999;c   | ?~?~999      |
          sep=;~n;p~1.500;a            | ?            |
          n;p~1.500;a~12.25;b          | 1.500~12.25  |
          n~$10~€20~30~£0              | ?~?~30~?     |
          n~$10 / n~20 €               | ?~?          |
          n~US$10~C$20                 | ?~?          |
          n~$10~$20 CAD                | ?~?          |
          n~$10~USD 20~US$5~30~€0      | 10~20~5~30~0 |
          n~10 kr~SEK 20               | 10~20        |
          n~10 kr~SEK 20~5 NOK         | ?~?~?        |
          n~100.00 CR~40.00 DR~5Cr~1 Dr. | 100.00~-40.00~5~-1 | CR as positive and DR as negative in `n`
          n~100.00 / n~40.00 CR        | 100.00~-40.00 | CR as negative in `n`
          n~100.00~$40.00DR            | 100.00~-40.00 | DR as negative in `n`
          n~100.00 CR~0                | 100.00~0     | CR as positive in `n`
          n~１２３~－１，２３４．５~￥５~٤٢ | 123~-1234.5~5~42 |
          n;p~1,234;2.50               | 1234         | the decimal point of other columns in `n`
          n;p~1.234 €;2                | 1.234 €      |
          n;p~1.234 €;2.50             | 1.234        |
          n;p~ $-   ;a~$  (2.50);b~- €;c | 0~-2.50~0  |
          n;p~$5;a~-;b                 | 5~0          | a dash for zero in `n`
          n;p~5;a~-;b                  | 5~-          |
          """)
  void numbersAreToldFromTheirColumnAndThenFromOthers(String files, String numbers, String assumed)
      throws Exception {
    define("", "n");
    assertThat(poll(files, Position.START)).isEqualTo(numbers);
    assertThat(String.join(" ", read.schema().assumptions()))
        .contains(requireNonNullElse(assumed, ""));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          , currencies: mixed             | n,p~$10,a~€20,b       | 10~20
          , decimal: point                | n,p~$10,a~€20,b       | ?~?
          , types: {n: number}            | n,p~$10,a~€20,b~5,c   | 5
          , where: s.p = "a"              | n,p~$10,a~€20,b~$5,a  | 10~5
          , where: s.n > 1                | n,p~$10,a~€20,b~5,c   | 5
          , delimiter: semicolon          | n;p~1.500;a           | ?
          , decimal: point                | n;p~1.500;a           | 1.500
          , types: {n: date}              | n,p~01/02/2026,a / n,p~,13/02/2026 | 2026-02-01~
          , types: {n: date}              | n~２０２６／１／３１~2026年2月1日 | 2026-01-31~2026-02-01
          """)
  void propertiesSettleWhatCellsCannot(String properties, String files, String values)
      throws Exception {
    define(properties.replace("semicolon", "';'"), "n");
    assertThat(poll(files, Position.START)).isEqualTo(values);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
                                     | "$"#,##0.00 | #,##0.00\\ [$€-407]       | ?~?
          , key: [id], read: changes | "$"#,##0.00 | #,##0.00\\ [$€-407]       | ?~?
          , currencies: mixed        | "$"#,##0.00 | #,##0.00\\ [$€-407]       | 10~20
                                     | [$USD]\\ 0  | _("$"* #,##0_);[Red]\\(0\\) | 10~20
                                     | [$£-809]0   | _("$"* #,##0_);[Red]\\(0\\) | ?~?
                                     | "$"0        | 0" days"                  | 10~20
          """)
  void aWorkbooksFormatsShowItsCurrencies(
      String properties, String first, String second, String values) throws Exception {
    define(requireNonNullElse(properties, ""), "n");
    String cell = "<c t='inlineStr'><is><t>%s</t></is></c>";
    String row = "<row><c><v>%d</v></c><c s='%1$d'><v>%1$d0</v></c></row>";
    Map<String, String> parts =
        Map.of(
            "[Content_Types].xml",
            "<Types/>",
            "xl/_rels/workbook.xml.rels",
            "<Relationships><Relationship Id='a' Target='a.xml'/></Relationships>",
            "xl/workbook.xml",
            "<workbook xmlns:r='r'><sheets><sheet name='a' r:id='a'/></sheets></workbook>",
            "xl/styles.xml",
            """
            <styleSheet><numFmts><numFmt numFmtId='164' formatCode='%s'/>
            <numFmt numFmtId='165' formatCode='%s'/></numFmts>
            <cellXfs><xf numFmtId='0'/><xf numFmtId='164'/><xf numFmtId='165'/></cellXfs></styleSheet>
            """
                .formatted(first, second),
            "xl/a.xml",
            "<worksheet><sheetData><row>%s</row>%s</sheetData></worksheet>"
                .formatted(
                    cell.formatted("id") + cell.formatted("n"),
                    row.formatted(1) + row.formatted(2)));
    Path file = folder.resolve("0.txt");
    try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(file))) {
      for (Map.Entry<String, String> part : parts.entrySet()) {
        zip.putNextEntry(new ZipEntry(part.getKey()));
        zip.write(part.getValue().getBytes(UTF_8));
      }
    }
    Files.setLastModifiedTime(file, FileTime.from(Instant.EPOCH));

    try (Poller poller = openPoller()) {
      assertThat(poll(poller, Position.START)).isEqualTo(values);
    }
  }

  /** Each batch comes under the same name, in place of the one before. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          | id;n;p~1;1.500;0,5                                      | 1500
          | id;n~1;1.500~2;0,5 / id;n~2;7                           | 1500~7
          | id;n~1;0,5 / id;n~1;3 / id;n~2;1.500                    | 3~1500
          | id;n~1;1.500 / id;n~2;0,5                               | 1500~0.5
          | id;n;p~1;1.500;0,5 / id;n;p~2;1.500;0.5                 | 1500~1.500
          | id;n~1;1.500                                            | ?
          | id,n~1,$10 / id,n~2,€20                                 | ?~?
          | id,n~1,$10 / id,n~2,€20 / id,n~2,$22                    | 10~22
          | id,n~1,40 CR / id,n~2,100                               | -40~100
          , types: {n: date} | id,n~1,01/13/2026 / id,n~1,01/02/2026 | 2026-01-02
          """)
  void batchesKeepTheirFormsInARunningJobAndInARebuild(String types, String batches, String values)
      throws Exception {
    define(", key: [id], read: changes" + requireNonNullElse(types, ""), "n");
    Position position = Position.START;
    try (Poller poller = openPoller()) {
      for (String batch : batches.split(" / ", -1)) {
        Files.deleteIfExists(folder.resolve("0.txt"));
        write(batch);
        poll(poller, position);
        position = new Position(read.cursor(), position.reads() + 1, true, read.schema());
      }
    }
    assertThat(String.join("~", held.values())).isEqualTo(values);
    Files.delete(folder.resolve("0.txt"));
    try (Poller poller = openPoller()) {
      assertThat(poll(poller, Position.START)).isEqualTo(values);
    }
  }

  @Test
  void thousandsBetweenSemicolonsAreInDoubtBelowAFieldsFolderToo() throws Exception {
    Path year = Files.createDirectory(folder.resolve("year=2026"));
    Path file = Files.writeString(year.resolve("0.txt"), "id;n\n1;1.500\n2;999\n");
    Files.setLastModifiedTime(file, FileTime.from(Instant.EPOCH));
    define(", key: [id]", "n");

    try (Poller poller = openPoller()) {
      assertThat(poll(poller, Position.START)).isEqualTo("?~999");
    }
  }

  @Test
  void aBatchKeepsTheFormOfAFieldThatIsNeededOnlyLater() throws Exception {
    define(", key: [id], read: changes", "id");
    poll("id;n;p~1;1.500;0.5~2;0,5;1", Position.START);
    poll("id;n;p~2;7;1", Position.START);
    define(", key: [id], read: changes, rename: {n: amount}", "amount");

    assertThat(poll("id;n;p~2;7;1", Position.START)).isEqualTo("1500~7");
  }

  @Test
  void batchesOfAnEarlierReleaseAreCorrectedInTheirOrder() throws Exception {
    define(", key: [id], read: changes", "n");
    String first = "id;n;p~1;1.500;0,5~2;2.500;1~3;3.500;1";
    openPoller().close();
    try (Store store =
        Store.open(StoreAddress.ofFile(folder.resolve("store.db"), "default", Clock.systemUTC()))) {
      new KeptRecords(new JobScope(store, "t", "first"), "s")
          .write(
              writer -> {
                keepAsReleased(writer, "0.txt", "id;n;p~0;9;1");
                keepAsReleased(writer, "0.txt", first);
                keepAsReleased(writer, "1.txt", "id;n;p~2;2.25;1");
              });
    }

    poll(first, new Position("8", 3, true, Schema.NONE));

    assertThat(read.whole()).isTrue();
    assertThat(held.values()).containsExactly("9", "1500", "2.25", "3500");
    assertThat(poll(first, new Position(read.cursor(), 4, true, Schema.NONE))).isEmpty();
  }

  private static void keepAsReleased(KeptRecordsWriter writer, String name, String batch) {
    List<String> lines = List.of(batch.split("~", -1));
    writer.addFile(
        name,
        Keys.sha256(batch.replace('~', '\n')) + " {}[\"id\"]",
        records -> {
          for (String line : lines.subList(1, lines.size())) {
            Object[] cells = line.split(";", -1);
            String fields = "[\"id\",\"%s\",\"n\",\"%s\",\"p\",\"%s\"]".formatted(cells);
            records.add(
                new KeptRecord("[\"id\"]", "[\"" + cells[0] + "\"]", name, fields, null, false));
          }
        });
  }

  @Test
  void aLoneHeadingThatLacksAFieldPointsToOtherSheets() throws Exception {
    define("", "n");
    assertThatThrownBy(() -> poll("Notes", Position.START)).hasMessageContaining("set `sheet`");
  }

  @Test
  void aFieldMatchesAHeadingThatIsWrapped() throws Exception {
    define("", "Net amount");
    assertThat(poll("Report,2026~item,\"Net~amount\"~nut,10", Position.START)).isEqualTo("10");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          , key: [id]                   | id,n~1,5 / id,n~,6~2,7,8    | 1.txt line 2: its key field
          , key: [id]                   | id,n,p~1,5,a~2,6,b~3,10    | 0.txt line 4, the last, has no line end
          , key: [id], read: changes    | id,n,p~1,5,a~3,10          | 0.txt line 3, the last, has no line end
          , types: {n: number}          | n~five                      | 0.txt line 2
          , key: [id], read: changes    | id,n~1,5 / {"id":           | 1.txt line 1
          , key: [id], read: changes    | {"error": "timeout"}        | is an error reply
          , key: [id], format: debezium | {"id": 1}~{"id": 2}         | 0.txt line 1
          """)
  void aFileOfNothingButBadRecordsIsUnreadable(String properties, String files, String reason)
      throws IOException {
    define(properties, "n");
    assertThatThrownBy(() -> poll(files, Position.START))
        .isInstanceOf(ConnectorException.class)
        .hasMessageContaining(reason);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          , key: [id]                | id,n~1,5~,6 / id,n
          , where: s.n = 5           | item,n~a nut,5~a bolt,7~~Exported by Ann
          , where: s.n = 5           | item,n~nut,5~bolt,7~Exported by Ann
          , where: s.n < 6           | item,n,p~nut,5,a~bolt,7,b~Total,12
          , where: s.n < 6           | item,n,p~nut,5,a~bolt,7~pin,8
          , where: s.n < 6           | item,n,p~nut,5,a~bolt,7~
          , where: s.n < 6           | n~5 / n~6
          , key: [id], read: changes | id,n~1,5 / id,n~,6
          """)
  void oneThatIsEmptyOrFilteredOrOnlyABadBatchIsNot(String properties, String files)
      throws Exception {
    define(properties, "n");
    assertThat(poll(files, Position.START)).isEqualTo("5");
  }

  @Test
  void filesThatEarlierRulesHaveReadAreReadOnceMore() throws Exception {
    define("", "n");
    String files = "item,n~nut,10~Total,10";
    String earlier = Keys.sha256("{0.txt=" + Keys.sha256(files.replace('~', '\n')) + "}");
    assertThat(poll(files, new Position(earlier, 1, true, Schema.NONE))).isEqualTo("10");
    assertThat(poll(files, new Position(read.cursor(), 2, true, Schema.NONE))).isEmpty();
  }

  @Test
  void batchesThatTheLastReleaseHasReadAreNotAppliedAgain() throws Exception {
    define(", key: [id], read: changes", "n");
    poll("id,n~1,5 / id,n~1,6", Position.START);
    Files.delete(folder.resolve("1.txt"));
    try (Store store =
        Store.open(StoreAddress.ofFile(folder.resolve("store.db"), "default", Clock.systemUTC()))) {
      String released = Keys.sha256("id,n\n1,5") + " [null, [], null, UTF-8, [\"id\"]]";
      new KeptRecords(new JobScope(store, "t", "first"), "s")
          .write(writer -> writer.mark("0.txt", released));
    }

    assertThat(poll("id,n~1,5", Position.START)).isEqualTo("6");
  }

  @Test
  void aBatchReachesAJobThatIsAheadOfARestoredStore() throws Exception {
    define(", key: [id], read: changes", "n");
    poll("id,n~1,5", Position.START);

    String ahead = read.cursor().replaceFirst("\\d+", "50");
    assertThat(poll("id,n~1,5 / id,n~2,6", new Position(ahead, 9, true, Schema.NONE)))
        .isEqualTo("6");
    assertThat(poll("id,n~1,5 / id,n~2,6", new Position(read.cursor(), 10, true, Schema.NONE)))
        .isEmpty();
  }

  private void define(String properties, String summed) throws IOException {
    Path definition =
        Files.writeString(
            folder.resolve("t.yaml"),
            """
            id: t
            sources: [{alias: s, file: '**/*.txt'%s}]
            key: [one]
            columns: [{name: one, formula: '1'}, {name: total, rollup: sum, from: s.%s}]
            """
                .formatted(properties, summed));
    plan = Workspace.load(definition, Connectors.installed()).selected().get(0).plan();
  }

  /** The summed field of each row that a poll gives. */
  private String poll(String files, Position position) throws Exception {
    write(files);
    try (Poller poller = openPoller()) {
      return poll(poller, position);
    }
  }

  private void write(String files) throws IOException {
    int number = 0;
    for (String content : files.split(" / ", -1)) {
      Path file = Files.writeString(folder.resolve(number++ + ".txt"), content.replace('~', '\n'));
      Files.setLastModifiedTime(file, FileTime.from(Instant.EPOCH.plusSeconds(writes++)));
    }
  }

  private Poller openPoller() {
    ReadOptions options =
        ReadOptions.forBuild(
                StoreAddress.ofFile(folder.resolve("store.db"), "default", Clock.systemUTC()),
                ReadOptions.Freshness.CURRENT)
            .in("first");
    try (Store store = options.openStore()) {
      store.catalog().startJob("t", "t.yaml", plan.fingerprint().current(), "first", List.of());
    }
    return Poller.of(
        new PolledSource(plan, plan.sources().get(0), options, new SimpleCounter()),
        new Moment(plan.sources()));
  }

  private String poll(Poller poller, Position position) throws Exception {
    List<String> cells = new ArrayList<>();
    try (Spool spool = new Spool(folder)) {
      read = poller.poll(position, () -> spool).orElse(null);
      while (spool.remaining() > 0) {
        SourceEvent.Upsert record = spool.take(0, 1);
        List<Value> values = SourceContent.unpack(record.content()).values();
        if (values != null) {
          String cell = values.get(0) instanceof Value.Failure ? "?" : values.get(0).text();
          cells.add(cell);
          held.put(record.key(), cell);
        }
      }
    }
    return String.join("~", cells);
  }
}
