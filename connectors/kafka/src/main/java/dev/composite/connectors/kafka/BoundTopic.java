package dev.composite.connectors.kafka;

import dev.composite.config.connection.NamedConnection;
import dev.composite.spi.DeliveryContext;
import dev.composite.spi.KeyedTarget;
import dev.composite.spi.RowWriter;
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

  /** The one producer outlasts each set of columns. */
  @Override
  public TargetSession connect(DeliveryContext context) {
    TopicWriter topic = new TopicWriter(this, context);
    return new TargetSession() {
      private boolean wasOpened;

      @Override
      public Optional<RowWriter> open(TargetLayout table) {
        boolean resumes = !wasOpened && context.wasDelivered();
        MessageLayout layout = new MessageLayout(BoundTopic.this, table, resumes);
        wasOpened = true;
        return Optional.of(new TopicRowWriter(BoundTopic.this, topic, table, layout));
      }

      @Override
      public void probe() {
        topic.probe();
      }

      @Override
      public void close() {
        topic.close();
      }
    };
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
