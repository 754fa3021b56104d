package dev.composite.job;

import dev.composite.config.plan.Plan;
import dev.composite.config.plan.SourcePlan;
import dev.composite.job.failure.RedactingSource;
import dev.composite.job.log.LogRows;
import dev.composite.job.log.LogSource;
import dev.composite.job.log.LoggedSources;
import dev.composite.job.poll.PollingSource;
import dev.composite.operators.flow.Parcel;
import dev.composite.operators.flow.SourceEvent;
import dev.composite.operators.runtime.BundlingLifecycle;
import dev.composite.operators.runtime.Provenance;
import dev.composite.operators.source.SourceSplitter;
import dev.composite.spi.flink.StreamSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.DataStreamUtils;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/**
 * The start of the graph. Each stream is read by a source of its own, as is each connection's log,
 * and all that is polled by one.
 */
final class Sources {
  private Sources() {}

  static Dataflow.Inputs read(
      CompositeJob job,
      StreamExecutionEnvironment environment,
      UnaryOperator<DataStream<SourceEvent>> afterPolling) {
    Plan plan = job.plan();
    NavigableMap<Integer, DataStream<SourceEvent>> rows = new TreeMap<>();
    List<DataStream<SourceEvent>> reports = new ArrayList<>();
    if (!PollingSource.sourcesOf(plan).isEmpty()) {
      reports.add(
          split(
              afterPolling.apply(poll(job, environment)),
              plan,
              PollingSource.sourcesOf(plan),
              "",
              rows));
    }
    plan.logs()
        .forEach(
            (connection, sources) ->
                reports.add(
                    split(
                        follow(job, connection, environment),
                        plan,
                        sources,
                        "/log/" + connection,
                        rows)));
    for (SourcePlan source : plan.sources()) {
      if (source.origin() instanceof StreamSource stream) {
        SourceGraph graph = new SourceGraph(job, source, stream, environment);
        rows.put(source.index(), graph.rows());
        reports.add(promptly(graph.reports(), Dataflow.uid(plan, "reports/" + source.alias())));
      }
    }
    return new Dataflow.Inputs(List.copyOf(rows.values()), Dataflow.union(reports));
  }

  /**
   * Adds each source's rows to the map, and returns their reports. The suffix goes into the
   * operators' uids.
   */
  private static DataStream<SourceEvent> split(
      DataStream<SourceEvent> events,
      Plan plan,
      List<SourcePlan> sources,
      String suffix,
      Map<Integer, DataStream<SourceEvent>> rows) {
    SourceSplitter splitter = new SourceSplitter(plan);
    SingleOutputStreamOperator<SourceEvent> split =
        events
            .process(splitter, SourceSplitter.TYPE)
            .uid(Dataflow.uid(plan, "split" + suffix))
            .forceNonParallel();
    sources.forEach(
        source -> rows.put(source.index(), split.getSideOutput(splitter.outputOf(source))));
    return promptly(split, Dataflow.uid(plan, "reports" + suffix));
  }

  /** One subtask has every key, so the rows need no shuffle to reach keyed state. */
  private static DataStream<SourceEvent> follow(
      CompositeJob job, String connection, StreamExecutionEnvironment environment) {
    Plan plan = job.plan();
    LogSource log =
        new LogSource(
            new LoggedSources(plan, connection), job.reading(), environment.getParallelism());
    DataStream<Parcel> events =
        environment
            .fromSource(
                new RedactingSource<>(log),
                WatermarkStrategy.noWatermarks(),
                "Log of " + connection,
                Parcel.TYPE)
            .uid(Dataflow.uid(plan, "log/" + connection))
            .forceNonParallel();
    Provenance provenance = new Provenance(plan.id(), plan.fingerprint(), job.lineage());
    return DataStreamUtils.reinterpretAsKeyedStream(events, parcel -> "", Types.STRING)
        .transform(
            "Logged rows",
            SourceSplitter.TYPE,
            BundlingLifecycle.operator(new LogRows(plan), provenance, job.tuning()))
        .uid(Dataflow.uid(plan, "logged-rows/" + connection))
        .forceNonParallel();
  }

  /** A report wakes an idle job, so it cannot wait for a barrier as rows do. */
  private static DataStream<SourceEvent> promptly(DataStream<SourceEvent> reports, String uid) {
    return reports
        .map(report -> report, SourceSplitter.TYPE)
        .name("Reports")
        .uid(uid)
        .setParallelism(reports.getParallelism())
        .setBufferTimeout(Dataflow.AT_ONCE);
  }

  private static DataStream<SourceEvent> poll(
      CompositeJob job, StreamExecutionEnvironment environment) {
    return environment
        .fromSource(
            new RedactingSource<>(new PollingSource(job.plan(), job.reading())),
            WatermarkStrategy.noWatermarks(),
            "Polled sources",
            SourceSplitter.TYPE)
        .uid(Dataflow.uid(job.plan(), "files"))
        .forceNonParallel();
  }
}
