package dev.composite.connectors.kafka;

import static java.util.Objects.requireNonNullElse;

import dev.composite.config.definition.Options.Help;
import dev.composite.config.plan.Target;
import dev.composite.config.plan.TargetContext;
import dev.composite.config.plan.TargetOptions;
import org.jspecify.annotations.Nullable;

/** A target that is a topic. A header on each message names its composite. */
record BoundTopicOptions(
    @Help("The Kafka topic to write.") String topic,
    @Help("A topic's messages: changes (default) or upsert.") @Nullable MessageFormat format,
    @Help("json (default), or avro, whose schemas go to the connection's registry.")
        Encoding.@Nullable EncodingName encoding)
    implements TargetOptions {
  /** The names are stored, in the shape of a target. */
  enum MessageFormat {
    CHANGES,
    UPSERT
  }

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
    if (encoding == Encoding.EncodingName.AVRO) {
      ClusterOptions.checkHasRegistry(target.connection(), "encoding", target.checks());
    }
    return new BoundTopic(
        target.connection(),
        topic,
        target.mapping(),
        requireNonNullElse(format, MessageFormat.CHANGES),
        requireNonNullElse(encoding, Encoding.EncodingName.JSON));
  }
}
