package dev.composite.bench;

import dev.composite.flink.RunningJob;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.apache.flink.types.Row;
import org.apache.flink.util.Collector;

/**
 * The ceiling: the same changes through as many shuffles, with no state. It makes no table, but
 * must lose no change.
 */
final class PassThrough {
  private PassThrough() {}

  static Result run(Setup setup, Workload workload) throws Exception {
    StreamExecutionEnvironment environment = setup.environment(setup.plan(workload));
    for (int index = 0; index < workload.feeds().size(); index++) {
      Feed feed = workload.feeds().get(index);
      DataStream<Row> rows = FeedSource.read(environment, feed, Boundedness.BOUNDED);
      for (int field :
          Stream.concat(Stream.of(0), workload.shuffles().get(index).stream()).toList()) {
        rows =
            rows.keyBy(row -> Objects.hashCode(row.getField(field)), Types.INT)
                .map(row -> row, feed.type());
      }
      rows.flatMap(PassThrough::receive, Types.LONG).sinkTo(new DiscardingSink<>());
    }
    Progress progress = Progress.begin(workload, false);
    RunningJob job = setup.submit(environment);
    Setup.await(job, () -> job.awaitEnd(Duration.ZERO) && job.failure().isEmpty());
    if (progress.rows.sum() != workload.changes()) {
      throw new IllegalStateException(
          "It passed " + progress.rows + " of " + workload.changes() + " changes");
    }
    return new Result(progress.seconds(), Optional.empty());
  }

  private static void receive(Row unusedRow, Collector<Long> unused) {
    Progress.current().rows.increment();
    Progress.current().sawOutput();
  }
}
