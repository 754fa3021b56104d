package dev.composite.job;

import dev.composite.config.plan.Plan;
import dev.composite.config.plan.SourcePlan;
import dev.composite.job.failure.RedactingSource;
import dev.composite.operators.codec.Codec;
import dev.composite.operators.flow.Parcel;
import dev.composite.operators.runtime.Bundling;
import dev.composite.operators.runtime.BundlingOperator;
import dev.composite.operators.runtime.Provenance;
import java.io.Serializable;
import java.util.function.Function;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.KeyedProcessFunction;

/** Builds one stream's part of a job. State is found again by the roles, so they never change. */
public record SourceGraph(
    CompositeJob job, SourcePlan source, StreamExecutionEnvironment environment) {
  public Plan plan() {
    return job.plan();
  }

  public Boundedness boundedness() {
    return job.reading().boundedness();
  }

  public <T> DataStream<T> read(Source<T, ?, ?> stream, TypeInformation<T> type) {
    return environment
        .fromSource(
            new RedactingSource<>(stream),
            WatermarkStrategy.noWatermarks(),
            "Topic " + source.alias(),
            type)
        .uid(Dataflow.uid(plan(), "topic/" + source.alias()));
  }

  /** Shuffles records by a key, to a function with keyed state. The role names the records. */
  public <T, F extends KeyedProcessFunction<String, Parcel, T> & Bundling<T>>
      SingleOutputStreamOperator<T> keyed(
          DataStream<T> records, Codec<T> codec, KeyOf<T> key, String role, F function) {
    Provenance provenance = new Provenance(plan().id(), plan().fingerprint(), job.lineage());
    Shuffles shuffles = new Shuffles(plan(), job.tuning());
    BundlingOperator<Parcel, T> operator =
        new BundlingOperator<>(function, provenance, job.tuning());
    return Shuffles.byKeyGroup(shuffles.packByKey(records, codec, key, role + "/" + source.alias()))
        .transform(role, codec.typeInformation(), operator);
  }

  public <T> SingleOutputStreamOperator<T> identify(
      SingleOutputStreamOperator<T> operator, String name, String role) {
    return operator
        .name(name + " " + source.alias())
        .uid(Dataflow.uid(plan(), role + "/" + source.alias()));
  }

  /** It travels in the job graph. */
  public interface KeyOf<T> extends Function<T, String>, Serializable {}
}
