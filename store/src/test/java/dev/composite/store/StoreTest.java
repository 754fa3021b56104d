package dev.composite.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.composite.config.value.Value;
import dev.composite.store.activity.ActivityReader;
import dev.composite.store.activity.History;
import dev.composite.store.rows.PublishedRows;
import dev.composite.store.sources.Snapshots;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import org.flywaydb.core.Flyway;
import org.jdbi.v3.core.Jdbi;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StoreTest {
  @Test
  void aStoreOfTheFirstFormatOpensWithItsRows(@TempDir Path folder) {
    Path file = folder.resolve("store.db");
    String url = "jdbc:sqlite:" + file;
    Flyway.configure()
        .dataSource(url, null, null)
        .locations(Migrations.SHARED)
        .placeholders(Map.of("clustered", "WITHOUT ROWID"))
        .target("1")
        .load()
        .migrate();
    Jdbi.create(url)
        .useHandle(
            handle -> {
              handle.execute(
                  "INSERT INTO composites (table_id, tenant, id, file_name, state, version,"
                      + " row_count) VALUES (1, 'default', 't', 't.yaml', ?, 7, 1)",
                  """
                  {"status": "UP_TO_DATE", "findings": [], "auditedFields": [],
                   "layout": {"aliases": ["s"], "columns": [{"name": "x", "feeds": []}]}}
                  """);
              handle.execute(
                  "INSERT INTO table_rows VALUES (1, '[1]', '{\"x\":1}', 1, 1, '[\"s\"]', 7,"
                      + " NULL)");
            });

    try (Store store = Store.open(StoreAddress.ofFile(file, "default", Clock.systemUTC()))) {
      assertThat(
              PublishedRows.<List<PublishedRows.PublishedRow>>read(
                  store, "t", (columns, count, rows) -> rows.toList()))
          .containsExactly(
              new PublishedRows.PublishedRow("[1]", List.of(Value.of(1)), 7, List.of("s")));
    }
  }

  @Test
  void eachNewStoreIsAsIfTheMigrationsHadRunInIt(@TempDir Path folder) {
    Path migrated = folder.resolve("migrated.db");
    Flyway.configure()
        .dataSource("jdbc:sqlite:" + migrated + "?journal_mode=WAL", null, null)
        .locations(Migrations.SHARED)
        .placeholders(Map.of("clustered", "WITHOUT ROWID"))
        .load()
        .migrate();

    for (String name : List.of("first.db", "second %3F #.db")) {
      Path file = folder.resolve(name);
      try (Store store = Store.open(StoreAddress.ofFile(file, "default", Clock.systemUTC()))) {
        assertThat(shapeOf(file)).isEqualTo(shapeOf(migrated));
        store.catalog().startJob("t", "t.yaml", "plan", "first", List.of());
      }
    }
  }

  private static List<String> shapeOf(Path file) {
    String sql =
        """
        SELECT sql FROM sqlite_master
        UNION ALL SELECT version || ' ' || checksum FROM flyway_schema_history
        UNION ALL SELECT journal_mode FROM pragma_journal_mode
        UNION ALL SELECT id FROM composites
        """;
    return Jdbi.create("jdbc:sqlite:" + file.toUri())
        .withHandle(handle -> handle.select(sql).mapTo(String.class).list());
  }

  @Test
  void aSlowReadDoesNotReplaceALaterSnapshot(@TempDir Path folder) {
    Instant now = Instant.parse("2026-01-01T00:00:00Z");
    Duration reuse = Duration.ofHours(1);
    Snapshots.SavedRead later = new Snapshots.SavedRead("later", now);
    try (Store store =
        Store.open(StoreAddress.ofFile(folder.resolve("store.db"), "default", Clock.systemUTC()))) {
      Snapshots snapshots = new Snapshots(store, Clock.fixed(now, ZoneOffset.UTC));
      snapshots.keep("source", later, reuse, InputStream.nullInputStream());
      snapshots.keep(
          "source",
          new Snapshots.SavedRead("slow", now.minusSeconds(60)),
          reuse,
          InputStream.nullInputStream());
      snapshots.purge();

      assertThat(snapshots.restore("source", reuse, OutputStream.nullOutputStream()))
          .contains(later);
    }
  }

  @Test
  void aStoreTellsTheTimeByTheClockOfItsAddress(@TempDir Path folder) {
    Instant then = Instant.parse("2026-01-01T00:00:00Z");
    Clock clock = Clock.fixed(then, ZoneOffset.UTC);
    try (Store store =
        Store.open(StoreAddress.ofFile(folder.resolve("store.db"), "default", clock))) {
      store.catalog().startJob("t", "t.yaml", "plan", "first", List.of());
      History.note(store, "t", "Saved");

      assertThat(new ActivityReader(store).history("t", 0, 5))
          .extracting(History.HistoryEntry::time)
          .containsExactly(then);
    }
  }

  @Test
  void anAddressCarriesNoPassword() {
    StoreAddress address =
        StoreAddress.parse(
            "jdbc:postgresql://db/x?password=a%26b&user=me", "default", Clock.systemUTC());

    assertThat(address.url()).isEqualTo("jdbc:postgresql://db/x?user=me");
    assertThat(address.secrets()).isEqualTo(Map.of("password", "a&b"));
  }
}
