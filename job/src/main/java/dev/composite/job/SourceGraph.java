package dev.composite.job;

import dev.composite.config.plan.Plan;
import dev.composite.config.plan.SourcePlan;
import dev.composite.job.failure.RedactingSource;
import dev.composite.job.poll.ReadOptions;
import dev.composite.job.stream.Changelog;
import dev.composite.job.stream.MessageDecoder;
import dev.composite.job.stream.Mutation;
import dev.composite.job.stream.MutationFunction;
import dev.composite.job.stream.RowClaims;
import dev.composite.job.stream.RowOrder;
import dev.composite.job.stream.StreamEventCodec;
import dev.composite.job.stream.StreamScope;
import dev.composite.operators.flow.Parcel;
import dev.composite.operators.flow.SourceEvent;
import dev.composite.operators.runtime.BundlingLifecycle;
import dev.composite.operators.runtime.Provenance;
import dev.composite.operators.source.SourceSplitter;
import dev.composite.spi.flink.StreamEvent;
import dev.composite.spi.flink.StreamSource;
import java.io.Serializable;
import java.time.Clock;
import java.util.function.Function;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/**
 * One stream's part of a job. State is found again by the roles, so they never change.
 *
 * <pre>
 * stream ─ MessageDecoder ─ keyBy(route) ─ Changelog ─ perhaps keyBy(row) ─ RowOrder or RowClaims
 * </pre>
 */
final class SourceGraph {
  private final CompositeJob job;
  private final Plan plan;
  private final SourcePlan source;
  private final SingleOutputStreamOperator<Mutation> decoded;

  SourceGraph(
      CompositeJob job,
      SourcePlan source,
      StreamSource stream,
      StreamExecutionEnvironment environment) {
    this.job = job;
    this.source = source;
    plan = job.plan();
    ReadOptions options = job.reading();
    Clock clock = options.store().clock();
    StreamScope scope = new StreamScope(plan.id(), source, options.boundedness(), clock);
    DataStream<StreamEvent> events =
        environment
            .fromSource(
                new RedactingSource<>(stream.source(scope)),
                WatermarkStrategy.noWatermarks(),
                "Topic " + source.alias(),
                new StreamEventCodec().typeInformation())
            .uid(uid("topic"));
    MessageDecoder decoder = new MessageDecoder(plan, source, stream, options, clock);
    decoded = identify(events.process(decoder, Mutation.TYPE), "Decode", "decode");
  }

  /** Without {@code key} fields, a mutation's route is its row's key, and needs no second order. */
  static int statefulOperators(SourcePlan source) {
    return source.shaping().key().isEmpty() ? 1 : 2;
  }

  /** Adds the operators that make them. Those of one key come in order, from one subtask. */
  DataStream<SourceEvent> rows() {
    Changelog changelog = new Changelog(plan, source);
    DataStream<Mutation> resolved =
        identify(keyed(decoded, Mutation::route, "edits", changelog), "Changelog", "changelog");
    if (statefulOperators(source) > 1) {
      MutationFunction order =
          source.origin().reading().debezium() ? new RowClaims() : new RowOrder();
      resolved = identify(keyed(resolved, Mutation::key, "resolved", order), "Order", "order");
    }
    int index = source.index();
    return identify(
        resolved.map(mutation -> mutation.toEvent(index), SourceSplitter.TYPE),
        "Rows of",
        "events");
  }

  DataStream<SourceEvent> reports() {
    return decoded.getSideOutput(MessageDecoder.REPORTS);
  }

  private SingleOutputStreamOperator<Mutation> keyed(
      DataStream<Mutation> mutations, KeyOf<Mutation> key, String role, MutationFunction function) {
    Provenance provenance = new Provenance(plan.id(), plan.fingerprint(), job.lineage());
    DataStream<Parcel> parcels =
        new Shuffles(plan, job.tuning())
            .packByKey(mutations, Mutation.CODEC, key, role + "/" + source.alias());
    return Shuffles.byKeyGroup(parcels)
        .transform(
            role, Mutation.TYPE, BundlingLifecycle.operator(function, provenance, job.tuning()));
  }

  private <T> SingleOutputStreamOperator<T> identify(
      SingleOutputStreamOperator<T> operator, String name, String role) {
    return operator.name(name + " " + source.alias()).uid(uid(role));
  }

  private String uid(String role) {
    return Dataflow.uid(plan, role + "/" + source.alias());
  }

  /** It travels in the job graph. */
  interface KeyOf<T> extends Function<T, String>, Serializable {}
}
