package dev.composite.job;

import dev.composite.config.plan.Plan;
import dev.composite.config.plan.Target;
import dev.composite.connectors.poll.ReadOptions;
import dev.composite.connectors.publish.Delivery;
import dev.composite.connectors.publish.StoreDocket;
import dev.composite.connectors.publish.StoreWriter;
import dev.composite.operators.flow.SourceEvent;
import dev.composite.operators.gate.Release;
import dev.composite.operators.runtime.Tuning;
import java.util.function.UnaryOperator;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/**
 * One job for one composite: its sources, the {@link Dataflow}, the store, and the targets.
 *
 * @param lineage names the run of state that the job starts or resumes, as the store has recorded
 *     it
 */
public record CompositeJob(Plan plan, ReadOptions reading, String lineage, Tuning tuning) {

  /** The whole graph, in an environment of its own. */
  public StreamExecutionEnvironment assemble(Configuration settings) {
    return assemble(settings, UnaryOperator.identity(), UnaryOperator.identity());
  }

  /**
   * With operators added after the polled sources and before the store, for tests to watch through.
   */
  StreamExecutionEnvironment assemble(
      Configuration settings,
      UnaryOperator<DataStream<SourceEvent>> afterPolling,
      UnaryOperator<DataStream<Release>> beforeStore) {
    StreamExecutionEnvironment environment = new StreamExecutionEnvironment(settings);
    Dataflow.Inputs inputs = new Sources(plan, reading, environment).read(afterPolling);
    Dataflow.Purpose purpose =
        new Dataflow.Purpose(
            reading.boundedness(),
            reading.isPreview(),
            new StoreDocket(reading.store(), plan.id()));
    // Never chained to the writer, or state taken at parallelism 1 would restore at no other.
    DataStream<Release> releases = Dataflow.assemble(inputs, plan, tuning, purpose).global();
    deliver(publish(beforeStore.apply(releases)));
    return environment;
  }

  /** Returns the table's version after each window. */
  private DataStream<Long> publish(DataStream<Release> releases) {
    return releases
        .transform("Store", Types.LONG, new StoreWriter(reading.store(), plan.id(), lineage))
        .uid(Dataflow.uid(plan, "store"))
        .forceNonParallel();
  }

  /** The activity topic comes after the other targets, to tell of what they have refused. */
  private void deliver(DataStream<Long> versions) {
    DataStream<Long> delivered = versions;
    for (Target target : plan.targets()) {
      delivered =
          delivered.union(
              deliver(target instanceof Target.ActivityTopic ? delivered : versions, target));
    }
  }

  /** Each target has a thread of its own, so that they are written at the same time. */
  private DataStream<Long> deliver(DataStream<Long> versions, Target target) {
    return versions
        .global()
        .transform(
            "Deliver " + target.label(), Types.LONG, new Delivery(plan, target, reading, lineage))
        .uid(Dataflow.uid(plan, "target/" + target.label()))
        .forceNonParallel();
  }
}
