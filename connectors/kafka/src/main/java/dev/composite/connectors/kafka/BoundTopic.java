package dev.composite.connectors.kafka;

import dev.composite.config.connection.NamedConnection;
import dev.composite.spi.DeliveryContext;
import dev.composite.spi.KeyedTarget;
import dev.composite.spi.TargetLayout;
import dev.composite.spi.TargetReader;
import dev.composite.spi.TargetSession;
import java.util.Optional;

/** A topic that is kept equal to a composite. */
record BoundTopic(
    NamedConnection connection,
    String name,
    Mapping mapping,
    BoundTopicOptions.MessageFormat format,
    Encoding.EncodingName encoding)
    implements KeyedTarget {

  @Override
  public String check(TargetLayout layout) {
    try (Broker broker = new Broker(connection, name)) {
      return broker.checkWritable();
    }
  }

  @Override
  public TargetSession connect(DeliveryContext context) {
    return new TopicSession(this, context);
  }

  @Override
  public Optional<TargetReader> read(TargetLayout layout) {
    MessageLayout messages = new MessageLayout(this, layout, false);
    OwnMessages own = new OwnMessages(layout.composite());
    return Optional.of(new TopicRowReader(new Broker(connection, name), messages, own));
  }

  boolean isUpsert() {
    return format == BoundTopicOptions.MessageFormat.UPSERT;
  }
}
