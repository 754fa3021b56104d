package dev.composite.connectors.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.composite.servers.PostgresServer;
import dev.composite.servers.TestDatabase;
import dev.composite.spi.TransactionLog;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What is published harms no app, and no change to it, or to a type, leaves rows stale. */
class PublicationIT {
  @TempDir private Path folder;
  private TestDatabase erp;
  private LogFollower follower;

  @BeforeEach
  void create() throws Exception {
    erp = PostgresServer.shared().newDatabase();
    erp.execute(
        "CREATE TABLE t (id int PRIMARY KEY, n int) PARTITION BY RANGE (id)",
        "CREATE TABLE low PARTITION OF t FOR VALUES FROM (0) TO (10)",
        "CREATE TABLE loose (n int, id int PRIMARY KEY)");
  }

  @AfterEach
  void release() {
    follower.close();
    assertThat(erp.rows("SELECT pubname FROM pg_publication WHERE pubname <> 'ours'")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "CREATE TABLE high PARTITION OF t FOR VALUES FROM (10) TO (20)",
        "CREATE TABLE high (n int, id int NOT NULL); ALTER TABLE high REPLICA IDENTITY NOTHING;"
            + " ALTER TABLE t ATTACH PARTITION high FOR VALUES FROM (10) TO (20)"
      })
  void theAppCanUpdateANewPartitionThatHasNoIdentity(String addition) throws Exception {
    erp.execute(
        "ALTER TABLE t DROP CONSTRAINT t_pkey, REPLICA IDENTITY FULL",
        "ALTER TABLE low REPLICA IDENTITY FULL");
    follow("", "t");

    erp.execute(addition, "INSERT INTO t VALUES (10, 1)", "UPDATE t SET n = 2", "DELETE FROM t");

    assertThatThrownBy(follower::catchUp)
        .as("no transaction passes without its rows in the new partition")
        .isInstanceOf(TransactionLog.SnapshotNeeded.class);
    assertThatThrownBy(follower::begin).hasMessageContaining("public.high REPLICA IDENTITY FULL");
  }

  @Test
  void aPublicationOfStateFormat6ThatReachesNewPartitionsIsNotKept() throws Exception {
    erp.execute("ALTER TABLE t REPLICA IDENTITY FULL", "ALTER TABLE low REPLICA IDENTITY FULL");
    follow("", "t");
    try (Database database = new Database(TestConnections.to(erp), true)) {
      Publication own = new Publication(database, follower.name());
      assertThat(own.endangersNewPartitions()).isFalse();

      erp.execute("ALTER PUBLICATION " + follower.name() + " SET TABLE t");

      assertThat(own.endangersNewPartitions()).isTrue();
    }
  }

  @Test
  void aTableThatWasUnloggedForAWhileIsNoticed() throws Exception {
    erp.execute("CREATE PUBLICATION ours FOR ALL TABLES");
    follow("publication: ours", "loose");

    erp.execute(
        "ALTER TABLE loose SET UNLOGGED",
        "INSERT INTO loose VALUES (1, 1)",
        "ALTER TABLE loose SET LOGGED");

    assertOutdated("publication ours");
  }

  @Test
  void aPartitionAndItsParentBothGetItsChanges() throws Exception {
    follow("", "t", "low");

    erp.execute("INSERT INTO t VALUES (1, 1)", "DELETE FROM low");
    follower.catchUp();

    assertThat(follower.takeChanges())
        .containsExactly("0 insert", "1 insert", "0 delete", "1 delete");
  }

  @Test
  void aTableThatBecomesAPartitionOfAPublishedOneIsNoticed() throws Exception {
    erp.execute(
        "CREATE PUBLICATION ours FOR TABLE t, loose WITH (publish_via_partition_root = true)");
    follow("publication: ours", "loose");

    erp.execute("ALTER TABLE t ATTACH PARTITION loose FOR VALUES FROM (10) TO (20)");

    assertOutdated("public.loose");
    assertThatThrownBy(follower::begin).hasMessageContaining("publish_via_partition_root = false");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          loose | TABLES IN SCHEMA public | ALTER PUBLICATION ours DROP TABLES IN SCHEMA public; ALTER PUBLICATION ours ADD TABLES IN SCHEMA public
          loose | TABLES IN SCHEMA public | CREATE SCHEMA away; ALTER TABLE loose SET SCHEMA away; ALTER TABLE away.loose SET SCHEMA public
          low   | TABLE t                 | ALTER PUBLICATION ours DROP TABLE t; ALTER PUBLICATION ours ADD TABLE t
          loose | TABLE loose             | ALTER PUBLICATION ours SET TABLE loose WHERE (id > 5)
          loose | TABLE loose             | ALTER PUBLICATION ours SET (publish = 'insert')
          """)
  void anEditedPublicationIsNoticedAlsoOnceItIsPutBack(String table, String covered, String edit)
      throws Exception {
    erp.execute("CREATE PUBLICATION ours FOR " + covered);
    follow("publication: ours", table);

    erp.execute(edit);

    assertOutdated("publication ours");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          mood      | ALTER TYPE mood RENAME VALUE 'fine' TO 'good'
          mood[]    | ALTER TYPE mood RENAME VALUE 'fine' TO 'good'
          feeling[] | ALTER TYPE mood RENAME VALUE 'fine' TO 'good'
          entry     | ALTER TYPE mood RENAME VALUE 'fine' TO 'good'
          moods     | ALTER TYPE mood RENAME VALUE 'fine' TO 'good'
          entry     | ALTER TYPE entry ADD ATTRIBUTE note text
          """)
  void aTypeThatChangesHowValuesReadIsNoticed(String type, String change) throws Exception {
    erp.execute(
        "CREATE TYPE mood AS ENUM ('fine')",
        "CREATE DOMAIN feeling AS mood",
        "CREATE TYPE entry AS (how feeling)",
        "CREATE TYPE moods AS RANGE (subtype = mood)",
        "ALTER TABLE loose ADD today " + type);
    follow("", "loose");

    erp.execute(change);

    assertOutdated("`today` of public.loose");
  }

  private void follow(String properties, String... tables) throws Exception {
    follower = new LogFollower(folder, erp, properties, tables);
    follower.begin();
    follower.catchUp();
    follower.tail().inspect();
  }

  private void assertOutdated(String subject) {
    assertThatThrownBy(follower.tail()::inspect)
        .isInstanceOf(TransactionLog.SnapshotNeeded.class)
        .hasMessageContaining(subject);
  }
}
