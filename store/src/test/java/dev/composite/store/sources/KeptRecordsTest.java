package dev.composite.store.sources;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.composite.store.FencedException;
import dev.composite.store.JobScope;
import dev.composite.store.Store;
import dev.composite.store.StoreAddress;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KeptRecordsTest {
  private Store store;
  private KeptRecords first;

  @BeforeEach
  void start(@TempDir Path folder) {
    store =
        Store.open(StoreAddress.ofFile(folder.resolve("store.db"), "default", Clock.systemUTC()));
    startJob("t", "first");
    first = open("t", "first", "s");
    add(first, "a");
  }

  @AfterEach
  void close() {
    store.close();
  }

  @Test
  void aReplacedJobCanNeitherWriteNorOpenAgain() {
    startJob("t", "second");

    assertThatThrownBy(() -> first.write(KeptRecordsWriter::forgetEverything))
        .isInstanceOf(FencedException.class);
    assertThatThrownBy(() -> open("t", "first", "s")).isInstanceOf(FencedException.class);
    assertThat(after(0, open("t", "second", "s"))).containsExactly("a []");
  }

  @Test
  void anEarlierAttemptOfTheSameJobCannotWrite() {
    KeptRecords restarted = open("t", "first", "s");
    add(open("t", "first", "another"), "x");

    assertThatThrownBy(() -> add(first, "stale")).isInstanceOf(FencedException.class);
    add(restarted, "b");
    assertThat(after(0, restarted)).containsExactly("a []", "b []");
    assertThat(restarted.marks()).containsOnlyKeys("a.csv", "b.csv");
  }

  @Test
  void theJobOfADeletedTableCannotWriteIntoTheOneThatTakesItsNumber() {
    store.catalog().delete("t");
    startJob("u", "other");
    KeptRecords other = open("u", "other", "s");

    assertThatThrownBy(() -> add(first, "stale")).isInstanceOf(FencedException.class);
    assertThat(after(0, other)).isEmpty();
  }

  @Test
  void removingAllTellsAJobOfEachEarlierRecordAndKeepsLaterOnes() {
    long applied = first.lastSequence();
    first.write(
        writer ->
            writer.addFile(
                "log",
                "1",
                file -> {
                  file.add(row("b"));
                  file.removeAll();
                  file.add(row("c"));
                }));

    assertThat(after(applied, first)).containsExactlyInAnyOrder("a null", "b null", "c []");
  }

  private void startJob(String id, String runId) {
    store.catalog().startJob(id, id + ".yaml", "plan", runId, List.of());
  }

  private KeptRecords open(String id, String runId, String alias) {
    return new KeptRecords(new JobScope(store, id, runId), alias);
  }

  private static void add(KeptRecords records, String key) {
    records.write(writer -> writer.addFile(key + ".csv", "1", file -> file.add(row(key))));
  }

  private static KeptRecord row(String key) {
    return new KeptRecord("id", key, "line 2", "[]", null, false);
  }

  private static List<String> after(long sequence, KeptRecords records) {
    List<String> kept = new ArrayList<>();
    records.readAfter(sequence, record -> kept.add(record.key() + " " + record.fields()));
    return kept;
  }
}
