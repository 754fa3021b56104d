package dev.composite.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.composite.job.deliver.DeliveredTable;
import dev.composite.servers.KafkaServer;
import dev.composite.servers.Loopback;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;
import org.apache.flink.util.CloseableIterator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** It stands beside {@link AgreementIT}, which has loaded Flink SQL's planner anyway. */
class UpsertTopicIT {
  private static final String DEFINITION =
      """
      key: [%s]
      columns: [{name: code, from: s.code}, {name: n, from: s.n, type: number}]
      bound: [{connection: bus, topic: %s, format: upsert}]
      """;

  @Test
  void flinkSqlReadsAnUpsertTopicBackAsTheSameTable(@TempDir Path folder) throws Exception {
    KafkaServer kafka = KafkaServer.shared();
    String topic = kafka.newName();
    try (DeliveredTable copy = new DeliveredTable(folder)) {
      copy.define(kafka.connection("bus"), DEFINITION.formatted("code", topic));
      copy.build("code,n\nP-1,1.25\nP-2,2\nP-3,3\n");
      copy.build("code,n\np-1,1.25\nP-3,\nP-4,4\n");
      copy.define(
          kafka.connection("bus"), DEFINITION.formatted("{column: code, coerce: exact}", topic));
      copy.build("code,n\np-1,1.25\nP-3,\nP-4,40.5\n");
    }

    Configuration local =
        new Configuration()
            .set(RestOptions.BIND_ADDRESS, Loopback.ADDRESS)
            .set(CoreOptions.DEFAULT_PARALLELISM, 1);
    TableEnvironment sql = TableEnvironment.create(local);
    sql.executeSql(
        """
        CREATE TABLE copy (code STRING, n DECIMAL(10, 2), PRIMARY KEY (code) NOT ENFORCED) WITH (
          'connector' = 'upsert-kafka', 'topic' = '%s', 'properties.bootstrap.servers' = '%s',
          'key.format' = 'json', 'value.format' = 'json', 'scan.bounded.mode' = 'latest-offset')
        """
            .formatted(topic, kafka.address()));
    List<String> table = new ArrayList<>();
    try (CloseableIterator<Row> changes = sql.executeSql("SELECT * FROM copy").collect()) {
      changes.forEachRemaining(
          change -> {
            String row = change.getField("code") + "," + change.getField("n");
            if (change.getKind() == RowKind.INSERT || change.getKind() == RowKind.UPDATE_AFTER) {
              table.add(row);
            } else {
              table.remove(row);
            }
          });
    }
    assertThat(table).containsExactlyInAnyOrder("p-1,1.25", "P-3,null", "P-4,40.50");
  }
}
