package dev.composite.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.composite.servers.KafkaServer;
import dev.composite.servers.PostgresServer;
import dev.composite.servers.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * Customers and orders in Kafka and regions in PostgreSQL, changing at random, bound to an app's
 * table and two topics. The same changes go to a private database, whose SQL says what every target
 * must end with.
 */
final class FaultScenario implements AutoCloseable {
  private static final int SCALE = Integer.getInteger("faults.scale", 1);
  private static final int CUSTOMERS = 300 * SCALE;
  private static final int ORDERS = 900 * SCALE;
  private static final int REGIONS = 5;

  /** A segment with one photo is too large to carry, so the gate appends it ahead of its commit. */
  private static final int PHOTO_BYTES = 33 << 10;

  private static final int CUSTOMERS_WITH_A_PHOTO = 4;

  private static final String DEFINITION =
      """
      id: totals
      window: 500ms
      sources:
        - {alias: customers, connection: bus, topic: %s, format: debezium, key: [id], every: 500ms}
        - {alias: orders, connection: bus, topic: %s, every: 500ms}
        - {alias: regions, connection: app, table: regions, key: [id], every: 300ms}
      join:
        type: inner
        match: [{fields: [customers.id, orders.customer]}, {fields: [customers.region, regions.id]}]
      key: [id]
      columns:
        - {name: id, from: customers.id}
        - {name: region, from: regions.name}
        - {name: photo, from: customers.photo}
        - {name: total, rollup: sum, from: orders.amount}
      bound:
        - {connection: app, table: totals}
        - {connection: bus, topic: %s}
        - {connection: bus, topic: %s, format: upsert}
      """;
  private static final String EXPECTED =
      """
      SELECT customers.id, regions.name, sum(amount)
      FROM customers JOIN orders ON customer = customers.id JOIN regions ON region = regions.id
      GROUP BY 1, 2 ORDER BY 1
      """;

  /** The trigger sees every write, so it knows of a version that fell and of each real removal. */
  private static final String APP =
      """
      CREATE TABLE regions (id integer PRIMARY KEY, name text);
      CREATE TABLE totals (own serial PRIMARY KEY, id integer, region text, photo text, total numeric, note text);
      CREATE TABLE notes (own integer PRIMARY KEY, note text);
      CREATE TABLE observed (what text, key text);
      CREATE FUNCTION observe() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
        IF new._version < old._version THEN INSERT INTO observed VALUES ('fell', new._key); END IF;
        IF old._removed_at IS NULL AND new._removed_at IS NOT NULL THEN
          INSERT INTO observed VALUES ('removed', new._key);
        END IF;
        RETURN new;
      END $$;
      CREATE TRIGGER observe BEFORE UPDATE ON totals FOR EACH ROW EXECUTE FUNCTION observe()
      """;

  /** An earlier copy of something. */
  interface Backup {
    void restore() throws Exception;
  }

  final Random random;
  final KafkaServer kafka = KafkaServer.shared();
  final TestDatabase app = PostgresServer.shared().newDatabase();
  private final Connection truth = DriverManager.getConnection("jdbc:sqlite::memory:");
  private final String customers = kafka.newTopic(3);
  private final String orders = kafka.newTopic(3);
  private final String changes = kafka.newTopic(2);
  private final String upserts = kafka.newName();

  FaultScenario(long seed) throws Exception {
    random = new Random(seed);
    app.execute(APP);
    record(
        "CREATE TABLE customers (id PRIMARY KEY, region); CREATE TABLE orders (id PRIMARY KEY,"
            + " customer, amount); CREATE TABLE regions (id PRIMARY KEY, name)");
    for (int region = 0; region < REGIONS; region++) {
      record("INSERT INTO regions VALUES (%d, 'first')".formatted(region));
    }
    setRegionsToTheTruth();
    for (int round = 0; round < 10; round++) {
      changeTopics();
    }
  }

  Shell workspaceIn(Path folder) throws IOException {
    Shell shell = new Shell(Files.createDirectories(folder));
    shell.write("connections.yaml", kafka.connection("bus") + app.connection("app"));
    shell.write("totals.yaml", DEFINITION.formatted(customers, orders, changes, upserts));
    return shell;
  }

  void changeTopics() throws Exception {
    List<ProducerRecord<String, String>> records = new ArrayList<>();
    for (int count = 0; count < 20 * SCALE; count++) {
      records.add(changeCustomer(random.nextInt(CUSTOMERS)));
      records.add(changeOrder(random.nextInt(ORDERS)));
      records.add(changeOrder(random.nextInt(ORDERS)));
    }
    kafka.send(records);
  }

  /** Renames a region, and has the app write its own column. */
  void changeDatabase() throws SQLException {
    String rename =
        "INSERT INTO regions VALUES (%d, 'r%d') ON CONFLICT (id) DO UPDATE SET name = excluded.name"
            .formatted(random.nextInt(REGIONS), random.nextInt(100));
    record(rename);
    app.execute(
        rename,
        """
        WITH noted AS (
          UPDATE totals SET note = 'n%d'
          WHERE own = (SELECT own FROM totals WHERE id = %d FOR UPDATE SKIP LOCKED) RETURNING own, note)
        INSERT INTO notes SELECT * FROM noted ON CONFLICT (own) DO UPDATE SET note = excluded.note
        """
            .formatted(random.nextInt(), random.nextInt(CUSTOMERS)));
  }

  /**
   * Copies the source topics and the regions, and with them what the truth is now. The broker must
   * have been stopped.
   */
  Backup backUpSources(Path folder) throws Exception {
    Path topics = kafka.copyWhileStopped(folder.resolve("topics"), customers, orders);
    record("backup to '" + folder.resolve("truth.db") + "'");
    return () -> {
      kafka.restore(topics);
      record("restore from '" + folder.resolve("truth.db") + "'");
      setRegionsToTheTruth();
    };
  }

  /**
   * Copies the bound topics, and the app's database but for the regions. The broker must have been
   * stopped.
   */
  Backup backUpTargets(Path folder) throws Exception {
    Path topics = kafka.copyWhileStopped(folder.resolve("topics"), changes, upserts);
    TestDatabase tables = PostgresServer.shared().backUp(app);
    return () -> {
      kafka.restore(topics);
      PostgresServer.shared().restore(app, tables);
      setRegionsToTheTruth();
    };
  }

  /** Waits until every target equals the SQL, and then checks how each got there. */
  void verify(WatchedRun job) throws Exception {
    List<String> expected = TestDatabase.rows(truth, EXPECTED);
    assertThat(expected).hasSizeGreaterThan(CUSTOMERS / 10);
    job.await(
        "the table is level",
        () ->
            app.rows("SELECT id, region, total FROM totals WHERE _removed_at IS NULL ORDER BY id")
                .equals(expected));
    job.await(
        "the topics are level",
        () -> rowsOf(changes).equals(expected) && rowsOf(upserts).equals(expected));

    assertThat(app.rows("SELECT key FROM observed WHERE what = 'fell'"))
        .as("versions that fell")
        .isEmpty();
    assertThat(app.rows("SELECT key FROM totals_events ORDER BY key"))
        .as("link-broken records")
        .isEqualTo(
            app.rows("SELECT key FROM observed WHERE what = 'removed' ORDER BY key COLLATE \"C\""));
    assertThat(app.rows("SELECT own, note FROM totals WHERE note IS NOT NULL ORDER BY own"))
        .as("the app's column")
        .isEqualTo(app.rows("SELECT * FROM notes ORDER BY own"));
    Map<String, JsonNode> latest = new HashMap<>();
    for (ConsumerRecord<String, String> record : kafka.read(changes)) {
      JsonNode message = KafkaServer.parse(record.value());
      JsonNode earlier = latest.put(record.key(), message);
      if (earlier != null && !earlier.equals(message)) {
        assertThat(message.get("version").asLong())
            .as("%s after %s", message, earlier)
            .isGreaterThan(earlier.get("version").asLong());
      }
    }
  }

  /**
   * Whether the run has had removals and notes, without which the checks on them would say nothing.
   */
  boolean hasRemovalsAndNotes() {
    return app.rows("SELECT EXISTS (SELECT FROM totals_events) AND EXISTS (SELECT FROM notes)")
        .equals(List.of("t"));
  }

  @Override
  public void close() throws SQLException {
    truth.close();
  }

  private void setRegionsToTheTruth() throws SQLException {
    List<String> regions =
        TestDatabase.rows(truth, "SELECT printf('(%d, %Q)', id, name) FROM regions");
    app.execute("DELETE FROM regions; INSERT INTO regions VALUES " + String.join(", ", regions));
  }

  private ProducerRecord<String, String> changeCustomer(int id) throws SQLException {
    String key = "{\"id\": " + id + "}";
    if (random.nextInt(4) == 0) {
      record("DELETE FROM customers WHERE id = " + id);
      return new ProducerRecord<>(customers, key, "{\"op\": \"d\", \"before\": " + key + "}");
    }
    int region = random.nextInt(REGIONS);
    record("REPLACE INTO customers VALUES (%d, %d)".formatted(id, region));
    return new ProducerRecord<>(
        customers,
        key,
        "{\"op\": \"u\", \"after\": {\"id\": %d, \"region\": %d, \"photo\": \"%s\"}}"
            .formatted(id, region, photoOf(id)));
  }

  private String photoOf(int customer) {
    byte[] photo = new byte[customer < CUSTOMERS_WITH_A_PHOTO ? PHOTO_BYTES : 1];
    random.nextBytes(photo);
    return Base64.getEncoder().encodeToString(photo);
  }

  private ProducerRecord<String, String> changeOrder(int id) throws SQLException {
    if (random.nextInt(4) == 0) {
      record("DELETE FROM orders WHERE id = " + id);
      return new ProducerRecord<>(orders, "order-" + id, null);
    }
    int customer = random.nextInt(CUSTOMERS);
    int amount = random.nextInt(1_000);
    record("REPLACE INTO orders VALUES (%d, %d, %d)".formatted(id, customer, amount));
    return new ProducerRecord<>(
        orders, "order-" + id, "{\"customer\": %d, \"amount\": %d}".formatted(customer, amount));
  }

  private void record(String sql) throws SQLException {
    try (Statement statement = truth.createStatement()) {
      statement.executeUpdate(sql);
    }
  }

  private List<String> rowsOf(String topic) {
    return kafka.liveRows(topic).stream()
        .sorted(Comparator.comparingInt(row -> row.get("id").asInt()))
        .map(row -> row.get("id") + "|" + row.get("region").asText() + "|" + row.get("total"))
        .toList();
  }
}
