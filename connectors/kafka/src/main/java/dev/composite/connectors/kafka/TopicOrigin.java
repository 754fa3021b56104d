package dev.composite.connectors.kafka;

import static java.util.Objects.requireNonNullElse;

import dev.composite.config.connection.NamedConnection;
import dev.composite.config.plan.Plan;
import dev.composite.config.plan.SourcePlan;
import dev.composite.connectors.avro.AvroFormat;
import dev.composite.job.SourceGraph;
import dev.composite.job.StreamSource;
import dev.composite.operators.source.SourceSplitter;
import dev.composite.spi.Format;
import dev.composite.spi.RecordSink;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;

/**
 * A topic, read in parallel as a changelog.
 *
 * <pre>
 * topic ─ MessageDecoder ─ keyBy(route) ─ Changelog ─ perhaps keyBy(row) ─ RowOrder or RowClaims
 * </pre>
 */
record TopicOrigin(NamedConnection connection, String topic, Reading reading)
    implements StreamSource {
  @Override
  public String location() {
    return connection.name() + "." + topic;
  }

  @Override
  public void read(RecordSink sink) {
    TopicRecords.read(this, sink);
  }

  @Override
  public Events addTo(SourceGraph graph) {
    Plan plan = graph.plan();
    SourcePlan source = graph.source();
    TopicSource messages = new TopicSource(plan.id(), source, this, graph.boundedness());
    SingleOutputStreamOperator<Edit> edits =
        graph.identify(
            graph
                .read(messages, TopicEvent.TYPE)
                .process(new MessageDecoder(plan, source, graph.job().reading()), Edit.TYPE),
            "Decode",
            "decode");
    DataStream<Edit> resolved =
        graph.identify(
            graph.keyed(edits, Edit.FORMAT, Edit::route, "edits", new Changelog(plan, source)),
            "Changelog",
            "changelog");
    if (statefulOperators(source) > 1) {
      resolved =
          graph.identify(
              reading.debezium()
                  ? graph.keyed(resolved, Edit.FORMAT, Edit::key, "resolved", new RowClaims())
                  : graph.keyed(resolved, Edit.FORMAT, Edit::key, "resolved", new RowOrder()),
              "Order",
              "order");
    }
    int index = source.index();
    return new Events(
        graph.identify(
            resolved.map(edit -> edit.toEvent(index), SourceSplitter.TYPE), "Rows of", "events"),
        edits.getSideOutput(MessageDecoder.REPORTS));
  }

  /** Without {@code key} fields, an edit's route is its row's key, and so needs no second order. */
  @Override
  public int statefulOperators(SourcePlan source) {
    return source.shaping().key().isEmpty() ? 1 : 2;
  }

  /** Reads the values that {@link MessageEvents} hands on. */
  Format.MessageParser parser() {
    return isAvro()
        ? AvroRecords.parser()
        : reading.formatNamed(format()).flatMap(format -> format.messages(reading)).orElseThrow();
  }

  boolean isAvro() {
    return AvroFormat.NAMES.contains(format());
  }

  private String format() {
    return requireNonNullElse(reading.settings().text("format"), "json");
  }
}
