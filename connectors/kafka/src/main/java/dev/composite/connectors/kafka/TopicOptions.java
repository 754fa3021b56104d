package dev.composite.connectors.kafka;

import dev.composite.config.definition.Checks;
import dev.composite.config.definition.ReadMode;
import dev.composite.config.plan.Origin;
import dev.composite.config.plan.SourceContext;
import dev.composite.config.plan.SourceOptions;
import java.time.Duration;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A source that is a topic. */
record TopicOptions(
    @Help("A Kafka topic to read.") @Listed String topic,
    @Help("Of its messages: json (default), debezium, avro or debezium-avro.")
        @Nullable String format)
    implements SourceOptions {
  private static final Pattern NAME = Pattern.compile("(?!\\.\\.?$)[A-Za-z0-9._-]{1,249}");

  /** Records flow at once. This is only the time between looks for new partitions and outages. */
  private static final Duration USUAL_POLL = Duration.ofSeconds(5);

  static void checkName(String topic, Checks checks) {
    if (!NAME.matcher(topic).matches()) {
      checks.invalid(
          "topic", "Name a topic, in at most 249 letters, digits, dots, hyphens and underscores.");
    }
  }

  @Override
  public Origin plan(SourceContext source) {
    Checks checks = source.checks();
    checkName(topic, checks);
    if (source.readMode().equals(Optional.of(ReadMode.WHOLE))) {
      checks.noEffect("read", "a topic");
    }

    Origin.Reading reading = source.reading(true, USUAL_POLL);
    TopicOrigin origin = new TopicOrigin(source.connection(), topic, reading);
    if (origin.isAvro()) {
      ClusterOptions.checkHasRegistry(origin.connection(), "format", checks);
    } else if (reading.formatNamed(format).isPresent() && origin.parser().isEmpty()) {
      String others = "Write `json`, `debezium`, `avro` or `debezium-avro`.";
      checks.invalid("format", "`" + format + "` is only for files. " + others);
    }
    return origin;
  }
}
