package dev.composite.connectors.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.composite.servers.PostgresServer;
import dev.composite.servers.TestDatabase;
import dev.composite.spi.TransactionLog;
import dev.composite.testkit.Patience;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A followed server that is restored, or whose settings could let a reader harm it. */
class LogHistoryIT {
  private static final String BUSY = "INSERT INTO busy SELECT generate_series(1, 5000)";
  private static PostgresServer server;

  @TempDir private Path folder;
  @TempDir private Path backup;
  private TestDatabase erp;
  private LogFollower follower;

  @BeforeAll
  static void start() throws Exception {
    server = PostgresServer.separate();
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  /** The publication is the connection's, so that only the history can tell the copies apart. */
  @BeforeEach
  void create() throws Exception {
    server.boundSlots();
    erp = server.newDatabase();
    erp.execute(
        "CREATE TABLE t (id int PRIMARY KEY)",
        "CREATE TABLE busy (n int)",
        "CREATE PUBLICATION ours FOR TABLE t");
    follower = new LogFollower(folder, erp, "publication: ours", "t");
  }

  @AfterEach
  void release() throws Exception {
    follower.close();
    server.set("synchronous_standby_names", "");
    server.drop(erp); // Or each later backup would copy it.
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "INSERT INTO t VALUES (2)",
        "INSERT INTO t VALUES (2);" + BUSY + ";" + BUSY,
        BUSY + ";" + BUSY,
        BUSY + ";" + BUSY + ";INSERT INTO t VALUES (2)"
      })
  void aRestoredCopyIsNoticedHoweverItsLogHasGrown(String afterwards) throws Exception {
    String before = follower.begin();
    copy();
    follower.resume(before);
    erp.execute("INSERT INTO t VALUES (1)", BUSY);
    String position = follower.catchUp();

    restore();
    erp.execute(afterwards.split(";"));

    assertRestoreIsNoticed(position);
  }

  @Test
  void moneyThatAnEarlierReleaseReadAsTextMeansOneSnapshot() throws Exception {
    erp.execute("ALTER TABLE t ADD m money");
    String position = follower.begin();
    follower.resume(position);
    LogPosition now = LogPosition.parse(position);
    String outline = now.outline().replaceFirst("\"the reading of [^,]*,", "");

    assertThatThrownBy(
            () ->
                follower.resume(new LogPosition(now.lsn(), outline, now.origin(), null).toString()))
        .isInstanceOf(TransactionLog.SnapshotNeeded.class)
        .hasMessageContaining("the reading of `m` of public.t came");
  }

  @Test
  void aCommitIsNotSkippedWhereOnlyOtherTablesChangesWereLost() throws Exception {
    String before = follower.begin();
    copy();
    follower.resume(before);
    erp.execute(BUSY);
    String position = follower.catchUp();

    restore();
    erp.execute("INSERT INTO t VALUES (1)", BUSY, BUSY);

    assertRestoreIsNoticed(position);
  }

  @Test
  void aCopyFromBeforeTheLastSnapshotIsNoticed() throws Exception {
    follower.begin();
    copy();
    erp.execute("INSERT INTO t VALUES (1)");
    String position = follower.begin();

    restore();
    erp.execute(BUSY);

    assertRestoreIsNoticed(position);
  }

  @Test
  void aSlotThatIsOnlyBehindIsFollowedOnAndNothingComesTwice() throws Exception {
    follower.begin();
    erp.execute("INSERT INTO t VALUES (1)", "DELETE FROM t", BUSY);
    String position = follower.catchUp();
    follower.takeChanges();
    erp.execute("INSERT INTO t VALUES (2)");

    follower.resume(position);
    follower.catchUp();

    assertThat(follower.takeChanges()).containsExactly("0 insert");
  }

  @Test
  void aPositionOfStateFormat6IsFollowedOnAndLearnsItsHistory() throws Exception {
    follower.begin();
    erp.execute("INSERT INTO t VALUES (1)", "DELETE FROM t");
    LogPosition reached = LogPosition.parse(follower.catchUp());
    follower.takeChanges();
    copy();

    String outline = reached.outline().replaceFirst(",\"what the publication[^,}]*", "");
    assertThat(outline).isNotEqualTo(reached.outline());
    follower.resume(reached.lsn().asString() + " " + outline);
    follower.resume(follower.catchUp());
    erp.execute("INSERT INTO t VALUES (2)");
    String position = follower.catchUp();
    assertThat(follower.takeChanges()).containsExactly("0 insert");

    restore();
    erp.execute(BUSY);
    assertRestoreIsNoticed(position);
  }

  @ParameterizedTest
  @ValueSource(strings = {"10GB", "-1"})
  void theReaderIsNeverASynchronousStandbyAndStillLetsTheLogGo(String bound) throws Exception {
    erp.execute("ALTER ROLE app SET synchronous_commit = local");
    server.set("max_slot_wal_keep_size", bound);
    server.set("synchronous_standby_names", "*");
    follower.begin();
    erp.execute("INSERT INTO t VALUES (1)");
    String position = follower.catchUp();
    erp.execute("INSERT INTO t VALUES (2)");

    follower.tail().confirm(position);
    String confirmed =
        "SELECT confirmed_flush_lsn >= '%s' FROM pg_replication_slots"
            .formatted(LogPosition.parse(position).lsn().asString());
    Patience.waitUntil("it is confirmed").until(() -> erp.rows(confirmed).equals(List.of("t")));
    erp.execute("DELETE FROM t WHERE id = 1");
    follower.tail().confirm(follower.catchUp());
    follower.catchUp();

    assertThat(follower.takeChanges()).containsExactly("0 insert", "0 insert", "0 delete");
    assertThat(erp.rows("SELECT DISTINCT sync_state FROM pg_stat_replication"))
        .containsExactly("async");
  }

  @Test
  void aSlotWhoseLogHasNoBoundEndsWithItsReader() throws Exception {
    server.set("max_slot_wal_keep_size", "-1");
    follower = new LogFollower(folder, erp, "", "t");
    String position = follower.begin();

    follower.disconnect();

    assertThat(erp.rows("SELECT slot_name FROM pg_replication_slots")).isEmpty();
    assertThat(erp.rows("SELECT pubname FROM pg_publication")).containsExactly("ours");
    assertThatThrownBy(() -> follower.resume(position))
        .isInstanceOf(TransactionLog.SnapshotNeeded.class);
  }

  @Test
  void aReaderThatIsTooFarBehindGivesUp() throws Exception {
    follower = new LogFollower(folder, erp, "maxRetainedLog: 1MB", "t");
    follower.begin();
    assertThat(follower.tail().inspect()).isLessThan(1 << 20);

    erp.execute("INSERT INTO busy SELECT generate_series(1, 50000)");

    assertThatThrownBy(follower.tail()::inspect)
        .isInstanceOf(TransactionLog.SnapshotNeeded.class)
        .hasMessageContaining("maxRetainedLog");
  }

  @Test
  void aSnapshotThatKeepsTooMuchLogIsGivenUp() throws Exception {
    follower = new LogFollower(folder, erp, "maxRetainedLog: 1MB", "t");
    erp.execute("INSERT INTO t VALUES (1)");
    Supplier<TransactionLog.ChangeListener> whileTheAppWrites =
        () -> {
          erp.rows("INSERT INTO busy SELECT generate_series(1, 50000) RETURNING n");
          return follower;
        };

    assertThatThrownBy(() -> follower.begin(whileTheAppWrites))
        .hasMessageContaining("Raise `maxRetainedLog`");
    follower.disconnect();
    assertThat(erp.rows("SELECT slot_name FROM pg_replication_slots")).isEmpty();
  }

  @Test
  void anotherServerOrTimelineIsNoticed() {
    String position = follower.begin();

    assertThatThrownBy(() -> follower.resume(position.replace("system\":\"", "system\":\"1")))
        .hasMessageContaining("another server");
    assertThatThrownBy(() -> follower.resume(position.replace("line\":\"1", "line\":\"2")))
        .hasMessageContaining("a standby has taken over");
  }

  @Test
  void onAmazonsServersTheAdviceNeedsNoSuperuser() throws Exception {
    server.set("max_slot_wal_keep_size", "-1");
    erp.execute(
        "CREATE ROLE rds_replication",
        "CREATE ROLE reader LOGIN PASSWORD 'open-sesame' IN ROLE pg_read_all_data");
    TestDatabase asReader = new TestDatabase(erp.url(), "reader", "open-sesame");
    try (LogFollower reader = new LogFollower(folder, asReader, "publication: ours", "t");
        Database database = new Database(TestConnections.to(asReader), true)) {
      assertThatThrownBy(reader::begin).hasMessageContaining("GRANT rds_replication TO reader;");
      assertThat(SlotSettings.of(database).howToBound()).contains("parameter group");
    } finally {
      erp.execute("DROP ROLE rds_replication");
    }
  }

  private void copy() throws Exception {
    follower.disconnect();
    server.copyTo(backup);
  }

  private void restore() throws Exception {
    follower.disconnect();
    server.restoreFrom(backup);
  }

  private void assertRestoreIsNoticed(String position) {
    assertThatThrownBy(
            () -> {
              follower.resume(position);
              follower.catchUp();
            })
        .isInstanceOf(TransactionLog.SnapshotNeeded.class)
        .hasMessageContaining("restored");
  }
}
