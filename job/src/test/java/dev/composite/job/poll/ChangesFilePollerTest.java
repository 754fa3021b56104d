package dev.composite.job.poll;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import dev.composite.config.value.Keys;
import dev.composite.config.value.Schema;
import dev.composite.job.fetch.Position;
import dev.composite.store.JobScope;
import dev.composite.store.Store;
import dev.composite.store.StoreAddress;
import dev.composite.store.sources.KeptRecord;
import dev.composite.store.sources.KeptRecords;
import dev.composite.store.sources.KeptRecordsWriter;
import java.nio.file.Files;
import java.time.Clock;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Files that are batches of changes. */
class ChangesFilePollerTest extends PolledFiles {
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
}
