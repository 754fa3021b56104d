package dev.composite.connectors.kafka;

import dev.composite.config.connection.NamedConnection;
import dev.composite.config.definition.Options.Help;
import dev.composite.config.plan.Target;
import dev.composite.config.plan.TargetContext;
import dev.composite.config.plan.TargetOptions;
import dev.composite.spi.ActivityTarget;
import dev.composite.spi.DeliveryContext;

/** A topic that gets the notes and errors. */
record ActivityTopicOptions(@Help("The Kafka topic to write.") String topic)
    implements TargetOptions {
  @Override
  public String name() {
    return topic;
  }

  @Override
  public Target plan(TargetContext target) {
    TopicOptions.checkName(topic, target.checks());
    return new ActivityTopic(target.connection(), topic, target.mapping());
  }

  private record ActivityTopic(NamedConnection connection, String name, Mapping mapping)
      implements ActivityTarget {
    @Override
    public ActivityWriter open(DeliveryContext context) {
      return new ActivityMessages(new TopicWriter(this, context));
    }

    @Override
    public String check() {
      try (Broker broker = new Broker(connection, name)) {
        return broker.checkWritable();
      }
    }
  }
}
