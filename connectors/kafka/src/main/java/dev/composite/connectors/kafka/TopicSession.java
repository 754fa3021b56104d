package dev.composite.connectors.kafka;

import dev.composite.spi.DeliveryContext;
import dev.composite.spi.RowWriter;
import dev.composite.spi.TargetLayout;
import dev.composite.spi.TargetSession;
import java.util.Optional;

/** A job's connection to a bound topic. Its one producer outlasts each set of columns. */
final class TopicSession implements TargetSession {
  private final BoundTopic target;
  private final DeliveryContext context;
  private final TopicWriter topic;
  private boolean wasOpened;

  TopicSession(BoundTopic target, DeliveryContext context) {
    this.target = target;
    this.context = context;
    topic = new TopicWriter(target, context);
  }

  @Override
  public Optional<RowWriter> open(TargetLayout table) {
    MessageLayout layout = new MessageLayout(target, table, !wasOpened && context.wasDelivered());
    wasOpened = true;
    return Optional.of(new TopicRowWriter(target, topic, table, layout));
  }

  @Override
  public void probe() {
    topic.probe();
  }

  @Override
  public void close() {
    topic.close();
  }
}
