package dev.composite.connectors.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.composite.config.value.Value;
import dev.composite.spi.RawRecord;
import dev.composite.spi.flink.StreamEvent.KeyedMessage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MessageDeserializerTest {
  private MessageDeserializer messages;

  @BeforeEach
  void start(@TempDir Path folder) throws IOException {
    messages = new MessageDeserializer(FakeJob.topicIn(folder));
  }

  @Test
  void aKeyIsARecordOrTextOrBase64OrNothing() {
    assertThat(of("{\"id\": 1}".getBytes(UTF_8), null).keyFields().orElseThrow().value("id"))
        .isEqualTo(Value.of(1));
    assertThat(of("{id".getBytes(UTF_8), null))
        .returns("{id", KeyedMessage::key)
        .returns(Optional.empty(), KeyedMessage::keyFields);
    assertThat(of(new byte[] {-1, -2}, null).key()).isEqualTo("//4=");
    assertThat(of(null, null).key()).isEmpty();
  }

  @Test
  void aValueIsARecordOrATombstoneOrBadAtItsPlace() {
    assertThat(of(null, "{\"n\": 2}".getBytes(UTF_8)).value().value("n")).isEqualTo(Value.of(2));
    assertThat(of(null, null).value().problem()).isEqualTo(RawRecord.NULL);

    RawRecord binary = of(null, new byte[] {0, 0, 0, 0, 1}).value();
    assertThat(binary.problem()).contains("format: avro");
    assertThat(binary.place().get()).isEqualTo("bus.stock partition 3 offset 7");
  }

  private KeyedMessage of(byte[] key, byte[] value) {
    return messages.messageOf(new ConsumerRecord<>("stock", 3, 7, key, value));
  }
}
