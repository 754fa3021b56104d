package dev.composite.connectors.jdbc;

import static java.util.stream.Collectors.joining;

import dev.composite.job.deliver.DeliveredTable;
import dev.composite.servers.MariaServer;
import dev.composite.servers.PostgresServer;
import dev.composite.servers.TestDatabase;
import java.nio.file.Path;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test an app's database, and a composite that is bound to the table "t" in it. */
abstract class BoundTableRig {
  static final String COPY =
      """
      timezone: Europe/Oslo
      key: [{column: id, coerce: exact}]
      columns: all
      bound: [{connection: app, table: t}]
      """;
  static final String LIVE = "SELECT id, v FROM t WHERE _removed_at IS NULL ORDER BY _key";
  static final String VALUES =
      "SELECT v, count(*) FROM t WHERE _removed_at IS NULL GROUP BY v ORDER BY v";

  /** So many rows make a window of several pages. */
  static final int MANY = 2_500;

  @TempDir Path folder;
  DeliveredTable table;
  TestDatabase app;

  @AfterEach
  void stop() {
    if (table != null) {
      table.close();
    }
  }

  void use(String server, String... statements) throws Exception {
    app =
        switch (server) {
          case "postgres" -> PostgresServer.shared().newDatabase();
          case "maria" -> MariaServer.shared().newDatabase();
          default -> TestDatabase.sqlite(folder.resolve("app.db"));
        };
    app.execute(statements);
    table = new DeliveredTable(folder);
    table.define(app.connection("app"), COPY);
  }

  /** Each id, and then its value, as they are written between JSON's quotes. */
  static String rows(String... cells) {
    return IntStream.range(0, cells.length / 2)
        .mapToObj(
            row ->
                "{\"id\": \"%s\", \"v\": \"%s\"}\n".formatted(cells[2 * row], cells[2 * row + 1]))
        .collect(joining());
  }

  /** As CSV, to which further lines may be added. */
  static String numbered(int firstId, int count, IntFunction<Object> value) {
    return IntStream.range(firstId, firstId + count)
        .mapToObj(id -> id + "," + value.apply(id) + "\n")
        .collect(joining("", "id,v\n", ""));
  }

  static String many(int firstId, String value) {
    return numbered(firstId, MANY, id -> value);
  }
}
