package dev.composite.connectors.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.composite.servers.TestDatabase;
import dev.composite.testkit.Patience;
import java.sql.Connection;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Windows that meet rows which the app has locked. */
class LockedRowsIT extends BoundTableRig {
  @ParameterizedTest
  @ValueSource(strings = {"postgres", "maria"})
  void aLockedRowKeepsItsWindowWaitingOnlyForAWhile(String server) throws Exception {
    use(server, "CREATE TABLE t (id integer PRIMARY KEY, v varchar(5))");
    table.run(many(0, "a"));
    assertThat(app.rows(VALUES)).containsExactly("a|2500");
    try (Connection session = app.connect()) {
      session.setAutoCommit(false);
      TestDatabase.rows(session, "SELECT v FROM t WHERE id = 999 FOR UPDATE");
      table.publish(many(0, "b") + "9999,far too long\n");
      table.await(() -> app.rows(VALUES).equals(List.of("a|2500")), false);
      assertThat(app.rows(VALUES)).containsExactly("a|1", "b|2499");
      assertThat(table.errors()).containsExactly("NOT_DELIVERED 2");
      assertThat(table.samples()).contains("keeps it locked");

      table.deliver(many(0, "c") + "9999,far too long\n");
      assertThat(app.rows(VALUES)).containsExactly("a|1", "c|2499");
      session.rollback();
      table.await(() -> app.rows(VALUES), List.of("c|2500"));
      assertThat(table.errors()).containsExactly("NOT_DELIVERED 1");
    }
  }

  @Test
  void aWindowThatMeetsAShortLockIsStillWhole() throws Exception {
    use("postgres");
    app.execute("CREATE TABLE t (id integer, v text)");
    table.run(many(0, "a"));
    String waits =
        "SELECT transactionid FROM pg_locks JOIN pg_stat_activity USING (pid) WHERE locktype ="
            + " 'transactionid' AND granted AND wait_event_type = 'Lock' AND datname ="
            + " current_database()";
    try (Connection session = app.connect()) {
      session.setAutoCommit(false);
      TestDatabase.rows(session, "SELECT v FROM t WHERE id = 999 FOR UPDATE");
      table.publish(many(0, "b"));
      table.beginPass();
      List<String> firstTry =
          Patience.waitUntil("the window waits")
              .until(() -> app.rows(waits), ids -> !ids.isEmpty());
      Patience.waitUntil("it is tried again").until(() -> !firstTry.containsAll(app.rows(waits)));
      assertThat(app.rows(VALUES)).containsExactly("a|2500");

      session.rollback();
      table.endPass();
      assertThat(app.rows(VALUES)).containsExactly("b|2500");
    }
  }

  @Test
  void aDeadlockWithTheAppHoldsUpNoOtherRow() throws Exception {
    use("postgres");
    table.run(rows("1", "old", "2", "old", "3", "old"));
    try (Connection session = app.connect();
        Statement writes = session.createStatement()) {
      writes.execute("ALTER TABLE t ADD note text; SET deadlock_timeout = '1min'");
      session.setAutoCommit(false);
      writes.execute("UPDATE t SET note = 'mine' WHERE id = '2'");
      table.publish(rows("1", "new", "2", "new", "3", "new"));
      table.beginPass();
      Patience.waitUntil("the window waits")
          .until(
              () -> app.rows("SELECT count(*) FROM pg_locks WHERE NOT granted"),
              List.of("1")::equals);
      writes.execute("UPDATE t SET note = 'mine' WHERE id = '1'");

      table.await(() -> app.rows(LIVE), List.of("1|old", "2|old", "3|new"));
      session.commit();
      table.await(
          () -> app.rows("SELECT id, v, note FROM t ORDER BY id"),
          List.of("1|new|mine", "2|new|mine", "3|new|"));
      assertThat(table.errors()).isEmpty();
    }
    table.close();
    String deadlocks =
        "SELECT deadlocks > 0 FROM pg_stat_database WHERE datname = current_database()";
    Patience.waitUntil("the server has counted the deadlock")
        .until(() -> app.rows(deadlocks), List.of("t")::equals);
  }
}
