package dev.composite.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.composite.servers.TestDatabase;
import org.junit.jupiter.api.Test;

/** Every case of the {@link PublisherTest}, with the store on a server. */
class PostgresPublisherIT extends PublisherTest {
  private final TestDatabase database;

  PostgresPublisherIT() throws Exception {
    database = StoreDatabases.withUnusualIsolation();
  }

  @Override
  StoreAddress address(String tenant) {
    return StoreAddress.parse(database.urlWithLogin(), tenant, clock);
  }

  @Test
  void aCommitPublishesWhatItsOwnShardsHaveStagedAndNothingElse() throws Exception {
    database.execute(
        "INSERT INTO composite.row_segments"
            + " VALUES (1, 7, '{orphan}', '{\"{}\"}', '{1}', '{1}', '{[]}', '{false}')");
    // The commit's own connection is slow, so that the other shards get pages.
    database.execute(
        "CREATE FUNCTION await_a_segment() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN"
            + " WHILE current_query() NOT LIKE 'WITH%' AND NOT EXISTS"
            + " (SELECT FROM composite.row_segments WHERE commit_id <> 7) LOOP"
            + " PERFORM pg_sleep(0.01); END LOOP; RETURN NULL; END $$",
        "CREATE TRIGGER await_a_segment BEFORE INSERT ON composite.table_rows"
            + " EXECUTE FUNCTION await_a_segment()");
    putMany(1, "{\"x\":1}");

    commit(1);

    assertThat(rows()).hasSize(2_800).noneMatch(row -> row.startsWith("orphan"));
    assertThat(database.rows("SELECT count(*) FROM composite.row_segments")).containsExactly("0");
  }

  @Override
  String storedSize(String column) {
    return "pg_column_size(" + column + ")";
  }
}
