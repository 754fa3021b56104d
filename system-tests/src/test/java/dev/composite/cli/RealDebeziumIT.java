package dev.composite.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.composite.servers.KafkaServer;
import dev.composite.servers.Loopback;
import dev.composite.servers.PostgresServer;
import dev.composite.servers.TestDatabase;
import io.debezium.engine.ChangeEvent;
import io.debezium.engine.DebeziumEngine;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ExecutionException;
import java.util.function.Supplier;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Events from Debezium's own engine on PostgreSQL, with the settings of the CDC example. */
class RealDebeziumIT {
  private static final Path EXAMPLE = Path.of("../examples/cdc");
  private static final String TOTALS =
      "SELECT id, name, since, orders, revenue, last_order AT TIME ZONE 'UTC' FROM customer_totals"
          + " WHERE _removed_at IS NULL ORDER BY id";

  private static final List<String> LARGE =
      List.of("ints", "longs", "days", "uuids", "blobs", "pairs");

  @TempDir private Path folder;

  @Test
  void givesTheRightDecimalsDatesDeletesAndKeyChanges() throws Exception {
    KafkaServer kafka = KafkaServer.shared();
    TestDatabase shop = PostgresServer.shared().newDatabase();
    TestDatabase app = PostgresServer.shared().newDatabase();
    shop.execute(
        Files.readString(EXAMPLE.resolve("servers/shop.sql")),
        "CREATE TABLE odd (id bigint PRIMARY KEY, exact numeric, local timestamp, day date, clock"
            + " time, doc text)",
        "ALTER TABLE odd ALTER doc SET STORAGE EXTERNAL",
        "INSERT INTO odd VALUES (1, -12345678901234567890.123456789, '1969-12-31 23:59:59.000001',"
            + " '1900-02-28', '08:30', repeat('x', 9000))");
    shop.execute(
        "CREATE EXTENSION hstore",
        """
        CREATE TABLE stock (id int PRIMARY KEY, sku int NOT NULL, note text DEFAULT 'default',
          until timestamp, zoned timestamptz, day date, clock time, ints int[], longs bigint[],
          days date[], uuids uuid[], blobs bytea[], pairs hstore)
        """,
        LARGE.stream()
            .map(column -> "ALTER " + column + " SET STORAGE EXTERNAL")
            .collect(joining(", ", "ALTER TABLE stock ", "")),
        """
        INSERT INTO stock VALUES (1, 10, NULL, 'infinity', '-infinity', 'infinity', '24:00',
          array_fill(1, '{900}'), array_fill(1, '{900}'), array_fill(current_date, '{900}'),
          array_fill(gen_random_uuid(), '{900}'), array_fill('x'::bytea, '{900}'),
          hstore('a', repeat('x', 9000)))
        """,
        "INSERT INTO stock (id, sku) VALUES (2, 0), (3, 30)");
    for (String table : List.of("customers", "orders", "odd", "stock")) {
      kafka.create(
          "shop.public." + table,
          table.equals("stock") ? 1 : 3,
          Map.of("cleanup.policy", "compact"));
    }
    Shell shell = Shell.serial(folder);
    shell.write("connections.yaml", kafka.connection("bus") + app.connection("app"));
    shell.write("customer-totals.yaml", Files.readString(EXAMPLE.resolve("customer-totals.yaml")));
    shell.write(
        "odd.yaml",
        """
        id: odd
        window: 300ms
        sources: [{alias: s, connection: bus, topic: shop.public.odd, format: debezium, compute: {size: LEN(s.doc)}}]
        columns: all
        """);
    shell.write(
        "stock.yaml",
        """
        id: stock
        window: 300ms
        sources: [{alias: s, connection: bus, topic: shop.public.stock, format: debezium, key: [sku]}]
        columns:
          - {name: sku, from: s.sku}
          - {name: note, from: s.note}
          - {name: times, formula: s.until & s.zoned & s.day & s.clock}
          - {name: size, formula: %s}
        """
            .formatted(
                LARGE.stream().map(column -> "LEN(s." + column + ")").collect(joining(" + "))));
    Shell stock = new Shell(folder.resolve("stock.yaml"));
    Supplier<String> odd =
        () -> new Shell(folder.resolve("odd.yaml")).csv().replaceAll("x+,9000", "LONG");
    String header = "id,exact,local,day,clock,doc,size\n";

    try (DebeziumEngine<ChangeEvent<String, String>> engine = startEngine(shop, kafka);
        BackgroundRun run = shell.run()) {
      run.await(
          () -> app.rows(TOTALS),
          List.of(
              "1|Acme Ltd|2019-03-01|2|1200.3|2026-02-01 12:00:00",
              "2|Birch & Sons|2024-11-20|1|75|2026-02-03 16:45:00"));
      run.await(
          odd,
          header
              + "1,-12345678901234567890.123456789,1969-12-31T23:59:59.000001Z,1900-02-28,08:30:00,LONG\n");

      shop.execute(
          "DELETE FROM orders WHERE id = 11",
          "UPDATE customers SET id = 3 WHERE id = 2",
          "UPDATE orders SET id = 13, customer_id = 3, amount = -0.05 WHERE id = 12",
          "UPDATE odd SET exact = 0.5");
      run.await(
          () -> app.rows(TOTALS),
          List.of(
              "1|Acme Ltd|2019-03-01|1|1200.1|2026-01-05 09:30:00",
              "3|Birch & Sons|2024-11-20|1|-0.05|2026-02-03 16:45:00"));
      run.await(odd, header + "1,0.5,1969-12-31T23:59:59.000001Z,1900-02-28,08:30:00,LONG\n");
      run.await(
          () ->
              kafka.liveRows("customer-totals").stream()
                  .map(row -> row.get("id") + " " + row.get("revenue"))
                  .toList(),
          List.of("1 1200.1", "3 -0.05"));
      assertThat(kafka.read("shop.public.odd"))
          .anyMatch(record -> record.value().contains("__debezium_unavailable_value"));
      assertThat(app.rows("SELECT key FROM customer_totals_events")).containsExactly("[\"2\"]");

      shop.execute("DELETE FROM odd");
      run.await(odd, header);

      followsAKeyThatIsNotThePrimaryKey(shop, stock, run);
    }
  }

  private static void followsAKeyThatIsNotThePrimaryKey(
      TestDatabase shop, Shell stock, BackgroundRun run) throws Exception {
    String first = "sku,note,times,size\n0,default,,0\n";
    run.await(stock::csv, first + "10,,24:00:00,59413\n30,default,,0\n");
    assertThat(stock.errors()).containsOnly("EXPRESSION_ERROR 1").hasSize(3);
    assertThat(stock.activity().get("errors"))
        .allMatch(error -> error.get("samples").toString().contains("which is infinity"));

    shop.execute("UPDATE stock SET sku = 11 WHERE id = 1", "DELETE FROM stock WHERE id = 3");
    run.await(stock::csv, first + "11,,24:00:00,59413\n");

    shop.execute("TRUNCATE stock", "INSERT INTO stock (id, sku) VALUES (1, 0)");
    run.await(stock::csv, first);
  }

  private DebeziumEngine<ChangeEvent<String, String>> startEngine(
      TestDatabase shop, KafkaServer kafka) throws Exception {
    Properties settings = new Properties();
    KafkaServer.parse(Files.readString(EXAMPLE.resolve("servers/connector.json")))
        .properties()
        .forEach(setting -> settings.setProperty(setting.getKey(), setting.getValue().asText()));
    settings.setProperty("name", "shop");
    settings.setProperty("database.hostname", Loopback.ADDRESS);
    settings.setProperty("database.port", String.valueOf(PostgresServer.shared().port()));
    settings.setProperty("database.dbname", shop.url().replaceFirst(".*/", ""));
    settings.setProperty("offset.storage.file.filename", folder.resolve("offsets").toString());
    DebeziumEngine<ChangeEvent<String, String>> engine =
        DebeziumEngine.create(io.debezium.engine.format.Json.class)
            .using(settings)
            .notifying(
                (events, committer) -> {
                  try {
                    kafka.send(
                        events.stream()
                            .map(
                                event ->
                                    new ProducerRecord<>(
                                        event.destination(), event.key(), event.value()))
                            .toList());
                  } catch (ExecutionException failure) {
                    throw new AssertionError(failure);
                  }
                  committer.markBatchFinished();
                })
            .build();
    new Thread(engine, "debezium").start();
    return engine;
  }
}
