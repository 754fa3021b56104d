package dev.composite.job;

import dev.composite.config.plan.Plan;
import dev.composite.connectors.poll.PollingSource;
import dev.composite.connectors.poll.ReadOptions;
import dev.composite.connectors.publish.StoreWriter;
import dev.composite.operators.flow.SourceEvent;
import dev.composite.operators.gate.Release;
import dev.composite.operators.runtime.Tuning;
import dev.composite.operators.source.SourceSplitter;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/**
 * One job for one composite: its sources, the {@link Dataflow}, and the store.
 *
 * @param lineage names the run of state that the job starts or resumes, as the store has recorded
 *     it
 */
public record CompositeJob(Plan plan, ReadOptions reading, String lineage, Tuning tuning) {

  /** The whole graph, in an environment of its own. */
  public StreamExecutionEnvironment assemble(Configuration settings) {
    StreamExecutionEnvironment environment = new StreamExecutionEnvironment(settings);
    publish(compute(read(environment)));
    return environment;
  }

  DataStream<SourceEvent> read(StreamExecutionEnvironment environment) {
    return environment
        .fromSource(
            new PollingSource(plan, reading),
            WatermarkStrategy.noWatermarks(),
            "Files",
            SourceSplitter.TYPE)
        .uid(Dataflow.uid(plan, "files"))
        .forceNonParallel();
  }

  DataStream<Release> compute(DataStream<SourceEvent> events) {
    // Never chained to the writer, or state taken at parallelism 1 would restore at no other.
    return Dataflow.assemble(events, plan, tuning, reading.boundedness()).global();
  }

  /** Returns the table's version after each commit. */
  DataStream<Long> publish(DataStream<Release> releases) {
    return releases
        .transform("Store", Types.LONG, new StoreWriter(reading.store(), plan.id(), lineage))
        .uid(Dataflow.uid(plan, "store"))
        .forceNonParallel();
  }
}
