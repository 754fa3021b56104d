package dev.composite.connectors.kafka;

import static java.util.Objects.requireNonNullElse;

import dev.composite.config.connection.NamedConnection;
import dev.composite.config.definition.BoundDefinition.MessageFormat;
import dev.composite.config.definition.Options.Help;
import dev.composite.config.plan.Plan;
import dev.composite.config.plan.Target;
import dev.composite.config.plan.TargetContext;
import dev.composite.config.plan.TargetOptions;
import dev.composite.config.table.TableLayout;
import dev.composite.job.deliver.ReadableTarget;
import dev.composite.job.deliver.ReconcilingTarget;
import dev.composite.job.deliver.SinkContext;
import dev.composite.job.deliver.TargetSink;
import dev.composite.job.deliver.Verification;
import org.jspecify.annotations.Nullable;

/** A target that is a topic. A header on each message names its composite. */
record BoundTopicOptions(
    @Help("The Kafka topic to write.") String topic,
    @Help("A topic's messages: changes (default) or upsert.") @Nullable MessageFormat format,
    @Help("json (default), or avro, whose schemas go to the connection's registry.")
        Encoding.@Nullable Name encoding)
    implements TargetOptions {
  @Override
  public String name() {
    return topic;
  }

  @Override
  public boolean isShared() {
    return true;
  }

  @Override
  public Target plan(TargetContext target) {
    TopicOptions.checkName(topic, target.checks());
    if (encoding == Encoding.Name.AVRO) {
      ClusterOptions.checkHasRegistry(target.connection(), "encoding", target.checks());
    }
    return new BoundTopic(
        target.connection(),
        topic,
        target.mapping(),
        requireNonNullElse(format, MessageFormat.CHANGES),
        requireNonNullElse(encoding, Encoding.Name.JSON));
  }

  record BoundTopic(
      NamedConnection connection,
      String name,
      Mapping mapping,
      MessageFormat format,
      Encoding.Name encoding)
      implements ReconcilingTarget, ReadableTarget {
    @Override
    public TargetSink open(SinkContext context) {
      return new TopicSink(this, context);
    }

    @Override
    public void compare(Verification verification) {
      MessageLayout layout =
          new MessageLayout(
              this, verification.rows(), verification.plan().output(), verification.outbox());
      try (Broker broker = new Broker(connection, name)) {
        new TopicComparison(broker, layout, verification).run();
      }
    }

    @Override
    public String check(Plan plan, TableLayout layout) {
      try (Broker broker = new Broker(connection, name)) {
        return broker.checkWritable();
      }
    }
  }
}
