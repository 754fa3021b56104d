package dev.composite.connectors.kafka;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.composite.servers.KafkaServer;
import dev.composite.testkit.Patience;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.config.ConfigResource;
import org.junit.jupiter.api.Test;

/** What a bound topic is sent, and what it refuses. */
class TopicMessagesIT extends BoundTopicRig {
  @Test
  void changesAreSentOnceToACompactedTopicWithRisingVersions() throws Exception {
    bind("map: {id: code, amount: n}");
    table.build("code,n\nP-1,1.50\nP-2,2\n");
    table.build("code,n\nP-1,1.50\nP-2,2\n");
    table.build("code,n\nP-1,1.50\n");

    List<ConsumerRecord<String, String>> records = kafka.read(topic);
    assertThat(records)
        .extracting(
            record -> record.key() + " " + record.value().replaceFirst("\"version\":\\d+", "V"))
        .containsExactly(
            "[\"p-1\"]"
                + " {\"op\":\"upsert\",\"key\":\"[\\\"p-1\\\"]\",V,\"row\":{\"id\":\"P-1\",\"amount\":1.5},\"contributingSources\":[\"s\"]}",
            "[\"p-2\"]"
                + " {\"op\":\"upsert\",\"key\":\"[\\\"p-2\\\"]\",V,\"row\":{\"id\":\"P-2\",\"amount\":2},\"contributingSources\":[\"s\"]}",
            "[\"p-2\"]"
                + " {\"op\":\"remove\",\"key\":\"[\\\"p-2\\\"]\",V,\"row\":{\"id\":\"P-2\",\"amount\":2},\"contributingSources\":[\"s\"]}");
    assertThat(version(records.get(2))).isGreaterThan(version(records.get(1)));
    ConfigResource resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
    assertThat(
            kafka
                .admin()
                .describeConfigs(List.of(resource))
                .all()
                .get()
                .get(resource)
                .get("cleanup.policy")
                .value())
        .isEqualTo("compact");
  }

  @Test
  void aRecordThatIsOnlyJustTooLargeTakesNoOtherWithIt() throws Exception {
    kafka.create(topic, 1, Map.of("max.message.bytes", "2000"));
    table.define(kafka.connection("bus"), "key: [code]\ncolumns: all\n" + bound("format: upsert"));

    table.build(
        IntStream.range(0, 500)
            .mapToObj(code -> code + ",small\n")
            .collect(joining("", "code,text\n", "large," + "é".repeat(970) + "\n")));

    assertThat(table.errors()).containsExactly("NOT_DELIVERED 1");
    assertThat(kafka.liveRows(topic)).hasSize(500);
  }

  @Test
  void refusedTombstonesAndActivityAreListedUnderALongRequestTimeout() throws Exception {
    String connection =
        "bus: {kafka: '%s', properties: {request.timeout.ms: '30000'}}\n"
            .formatted(kafka.address());
    String activity = kafka.create(kafka.newName(), 1, Map.of("max.message.bytes", "400"));
    table.define(
        connection,
        COPY
            + bound("format: upsert")
            + "activity: {connection: bus, topic: %s}\n".formatted(activity));
    table.build("code,n\na,1\n" + "b".repeat(500) + ",2\n");

    limitMessages(400);
    table.build("code,n\na,1\n");

    assertThat(table.activity().errors())
        .map(error -> error.topic().code() + " " + error.topic().source())
        .containsExactlyInAnyOrder("NOT_DELIVERED bus." + topic, "NOT_DELIVERED bus." + activity);

    limitMessages(4_000);
    table.build("code,n\na,1\n");

    assertThat(table.errors()).isEmpty();
    assertThat(kafka.liveRows(topic)).hasSize(1);
  }

  /** Returns once the broker goes by the new limit. */
  private void limitMessages(int bytes) throws Exception {
    ConfigResource resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
    ConfigEntry limit = new ConfigEntry("max.message.bytes", String.valueOf(bytes));
    Admin admin = kafka.admin();
    admin
        .incrementalAlterConfigs(
            Map.of(resource, List.of(new AlterConfigOp(limit, AlterConfigOp.OpType.SET))))
        .all()
        .get();
    Patience.waitUntil("the broker has the limit")
        .until(
            () ->
                admin
                    .describeConfigs(List.of(resource))
                    .all()
                    .get()
                    .get(resource)
                    .get(limit.name())
                    .value()
                    .equals(limit.value()));
  }

  private static long version(ConsumerRecord<String, String> record) {
    return KafkaServer.parse(record.value()).get("version").asLong();
  }
}
