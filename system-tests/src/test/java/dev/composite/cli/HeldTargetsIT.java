package dev.composite.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.composite.servers.KafkaServer;
import dev.composite.servers.PostgresServer;
import dev.composite.servers.TestDatabase;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Reviews that hold a table whose sources and targets are on real servers. */
class HeldTargetsIT {
  private static final int ORDERS = 15_000;
  private static final int ORDERS_OF_ACME = 11_000;
  private static final int CUSTOMERS = 1_000;

  @TempDir private Path folder;

  @Test
  void oneDuplicatedCustomerHaltsATableOfALowRatioAndTheTargetNeverSeesIt() throws Exception {
    KafkaServer kafka = KafkaServer.shared();
    TestDatabase app = PostgresServer.shared().newDatabase();
    String orders = kafka.newTopic(2);
    String customers = kafka.newTopic(1);
    kafka.send(
        IntStream.range(0, ORDERS)
            .mapToObj(
                id ->
                    new ProducerRecord<>(
                        orders,
                        "o" + id,
                        "{\"code\": \""
                            + (id < ORDERS_OF_ACME ? "acme" : "c" + id % CUSTOMERS)
                            + "\"}"))
            .toList());
    kafka.send(
        IntStream.range(0, CUSTOMERS)
            .mapToObj(
                id ->
                    new ProducerRecord<>(
                        customers, "c" + id, "{\"code\": \"c" + id + "\", \"name\": \"Other\"}"))
            .toList());
    kafka.send(customers, "acme", "{\"code\": \"acme\", \"name\": \"Acme\"}");
    Shell shell = new Shell(folder);
    shell.write("connections.yaml", kafka.connection("bus") + app.connection("app"));
    shell.write(
        "orders.yaml",
        """
        id: orders
        window: 500ms
        sources: [{alias: orders, connection: bus, topic: %s}, {alias: customers, connection: bus, topic: %s}]
        join: {type: inner, match: [{fields: [orders.code, customers.code]}]}
        columns: [{name: name, from: customers.name}]
        bound: [{connection: app, table: orders}]
        """
            .formatted(orders, customers));

    try (BackgroundRun run = shell.run()) {
      run.await(() -> run.output().contains("up to date, 15,000 rows"), true);
      kafka.send(customers, "twin", "{\"code\": \"acme\", \"name\": \"Twin\"}");
      run.await(() -> shell.activity().get("status").asText(), "PENDING_FANOUT_REVIEW");
      assertThat(shell.call("review show").out())
          .contains(
              "gained 11,000 multiplied rows from only 1 new row",
              "2 rows of `customers` share the key `acme`, which turned 11,000 rows of `orders`"
                  + " into 22,000 rows");

      kafka.send(orders, "late", "{\"code\": \"acme\"}");
      kafka.send(customers, "twin", null);
      run.await(() -> app.rows("SELECT count(*) FROM orders"), List.of("15001"));
    }
    // A removed row would have stayed in the table.
    assertThat(app.rows("SELECT DISTINCT name FROM orders ORDER BY 1"))
        .containsExactly("Acme", "Other");
    assertThat(shell.activity().at("/reviews/0/state").asText()).isEqualTo("MENDED");
  }

  @Test
  void aBuildThatWouldRemoveRowsIsHeldOnceATopicHasLostItsBeginning() throws Exception {
    KafkaServer kafka = KafkaServer.shared();
    String store = PostgresServer.shared().newDatabase().urlWithLogin();
    String topic = kafka.newTopic(1);
    for (int id = 0; id < 5; id++) {
      kafka.send(topic, "k" + id, "{\"id\": " + id + "}");
    }
    Shell shell = Shell.serial(folder);
    shell.write("connections.yaml", kafka.connection("bus"));
    shell.write(
        "ids.yaml",
        "id: ids\nsources: [{alias: ids, connection: bus, topic: " + topic + "}]\ncolumns: all\n");
    shell.call("build", "--store", store);

    kafka
        .admin()
        .deleteRecords(Map.of(new TopicPartition(topic, 0), RecordsToDelete.beforeOffset(2)))
        .all()
        .get();
    assertThat(shell.call("preview", "--store", store, "--json").json().get("status").asText())
        .isEqualTo("PENDING_REMOVAL_REVIEW");
    shell.call(3, "build", "--store", store);
    assertThat(shell.call("review show", "--store", store).out())
        .contains("2 of 5 published rows would be removed", "lost its beginning", "remove k0")
        .doesNotContain(PostgresServer.PASSWORD);
    shell.call("review approve", "--store", store);
    assertThat(shell.call("build", "--store", store, "--json").json().get("rows").asInt())
        .isEqualTo(3);
  }
}
