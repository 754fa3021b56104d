package dev.composite.connectors.kafka;

import static java.util.Objects.requireNonNullElse;

import dev.composite.config.connection.NamedConnection;
import dev.composite.connectors.avro.AvroFormat;
import dev.composite.spi.Format;
import dev.composite.spi.RecordSink;
import dev.composite.spi.flink.OffsetAndTime;
import dev.composite.spi.flink.StreamContext;
import dev.composite.spi.flink.StreamEvent;
import dev.composite.spi.flink.StreamSource;
import java.util.Map;
import java.util.Optional;
import org.apache.flink.api.connector.source.Source;
import org.apache.kafka.clients.admin.TopicDescription;

/** A topic, as a stream of keyed messages. */
record TopicOrigin(NamedConnection connection, String topic, Reading reading)
    implements StreamSource {
  @Override
  public String location() {
    return connection.name() + "." + topic;
  }

  @Override
  public Source<StreamEvent, ?, ?> source(StreamContext context) {
    return new TopicSource(this, context);
  }

  @Override
  public boolean hasRewound(Map<Integer, OffsetAndTime> lastRead) {
    try (Broker broker = newBroker()) {
      return Rewinds.isAnyUndone(broker, lastRead);
    }
  }

  /** It goes on until the sink has had enough, the topic ends, or a few seconds have passed. */
  @Override
  public void read(RecordSink sink) {
    try (Broker broker = newBroker()) {
      TopicDescription found = broker.describe().orElseThrow(broker::noSuchTopic);
      TopicScan scan = TopicScan.ofAll(broker, found);
      MessageDeserializer messages = new MessageDeserializer(this);
      long deadline = System.nanoTime() + Broker.PATIENCE.toNanos();
      scan.readWhile(
          page ->
              page.stream()
                      .filter(record -> record.value() != null)
                      .allMatch(record -> sink.record(messages.valueOf(record, record::topic)))
                  && System.nanoTime() - deadline < 0);
    }
  }

  Broker newBroker() {
    return new Broker(connection, topic);
  }

  /** Empty for Avro, whose schemas are in a registry, and for a format that is only for files. */
  Optional<Format.MessageParser> parser() {
    return reading.formatNamed(format()).flatMap(format -> format.messages(reading));
  }

  boolean isAvro() {
    return AvroFormat.NAMES.contains(format());
  }

  private String format() {
    return requireNonNullElse(reading.settings().text("format"), "json");
  }
}
