package dev.composite.runtime.poll;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.composite.config.plan.Plan;
import dev.composite.config.value.Keys;
import dev.composite.config.value.Schema;
import dev.composite.config.value.Value;
import dev.composite.config.workspace.Workspace;
import dev.composite.operators.flow.SourceContent;
import dev.composite.spi.ConnectorException;
import dev.composite.store.JobScope;
import dev.composite.store.Store;
import dev.composite.store.StoreAddress;
import dev.composite.store.sources.KeptRecords;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.metrics.SimpleCounter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a source's files come to, once their forms are told and their records shaped. */
class FilePollersTest {
  @TempDir private Path folder;

  private Plan plan;
  private Poller.Read read;

  /** Files are divided by a slash. A number that stays in doubt stays as typed, or gets a mark. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          n;price~1.500;2,50~250;3     | 1500~250     | the decimal comma of other columns in `n`
          n~1.500 / n;p~2,5;a              | 1500~2.5     | the decimal comma of other columns in `n`
          n;p~1.500;2.5 / n;p~2,5;a        | 1.500~2.5    |
          n;price~1.500;2,50~2.5;3     | 1.500~2.5    |
          n;ids~1.500;1,2~2;1,2,3      | 1.500~2      | a decimal point rather than thousands in `n`
          n;p;q~1.500;2,5;2.5          | 1.500?       |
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
    try (Store store = Store.open(StoreAddress.ofFile(folder.resolve("store.db"), "default"))) {
      String released = Keys.sha256("id,n\n1,5") + " [null, [], null, UTF-8, [\"id\"]]";
      new KeptRecords(new JobScope(store, "t", "first"), "s")
          .takeIn(intake -> intake.mark("0.txt", released));
    }

    assertThat(poll("id,n~1,5", Position.START)).isEqualTo("6");
  }

  @Test
  void aBatchReachesAJobThatIsAheadOfARestoredStore() throws Exception {
    define(", key: [id], read: changes", "n");
    poll("id,n~1,5", Position.START);

    assertThat(poll("id,n~1,5 / id,n~2,6", new Position("50", 9, true, Schema.NONE)))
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
            sources: [{alias: s, file: '*.txt'%s}]
            key: [one]
            columns: [{name: one, formula: '1'}, {name: total, rollup: sum, from: s.%s}]
            """
                .formatted(properties, summed));
    plan = Workspace.load(definition).selected().get(0).plan();
  }

  /** The summed field of each row that a poll gives. */
  private String poll(String files, Position position) throws Exception {
    int number = 0;
    for (String content : files.split(" / ", -1)) {
      Path file = Files.writeString(folder.resolve(number++ + ".txt"), content.replace('~', '\n'));
      Files.setLastModifiedTime(file, FileTime.from(Instant.EPOCH));
    }
    ReadOptions options =
        new ReadOptions(
                StoreAddress.ofFile(folder.resolve("store.db"), "default"),
                Boundedness.BOUNDED,
                ReadOptions.Freshness.CURRENT)
            .in("first");
    try (Store store = options.openStore()) {
      store.catalog().startJob("t", "t.yaml", plan.fingerprint().current(), "first", List.of());
    }
    List<String> cells = new ArrayList<>();
    try (Spool spool = new Spool(folder);
        Poller poller =
            Poller.of(
                new PolledSource(plan, plan.sources().get(0), options, new SimpleCounter()),
                new Moment(plan.sources()))) {
      read = poller.poll(position, () -> spool).orElse(null);
      while (spool.remaining() > 0) {
        List<Value> values = SourceContent.unpack(spool.take(0, 1).content()).values();
        if (values != null) {
          cells.add(values.get(0).text());
        }
      }
    }
    return String.join("~", cells);
  }
}
