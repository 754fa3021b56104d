package dev.composite.bench;

import dev.composite.flink.RunningJob;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.types.DataType;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;
import org.apache.flink.util.Collector;

/**
 * Flink SQL as an expert would tune it: mini-batches, and upsert sources with their primary keys
 * declared. Its retractions go straight into a sum, so it pays for no materializer.
 */
final class SqlContender {
  private SqlContender() {}

  /**
   * Specialised, it has the multi-join for three sources, and the split aggregation for a distinct
   * count. Either may help or harm.
   */
  static StreamTableEnvironment tuned(
      StreamExecutionEnvironment environment, int sources, boolean specialised) {
    Configuration settings =
        Configuration.fromMap(
            Map.of(
                "table.exec.mini-batch.enabled",
                "true",
                "table.exec.mini-batch.allow-latency",
                environment.getCheckpointInterval() + "ms",
                "table.exec.mini-batch.size",
                "50000",
                "table.optimizer.multi-join.enabled",
                String.valueOf(specialised && sources > 2),
                "table.optimizer.distinct-agg.split.enabled",
                String.valueOf(specialised)));
    return StreamTableEnvironment.create(
        environment, EnvironmentSettings.newInstance().withConfiguration(settings).build());
  }

  static Result run(Setup setup, Workload workload, boolean specialised) throws Exception {
    StreamExecutionEnvironment environment = setup.environmentForSql(setup.plan(workload));
    StreamTableEnvironment sql = tuned(environment, workload.feeds().size(), specialised);
    for (Feed feed : workload.feeds()) {

      sql.createTemporaryView(
          "`" + feed.name() + "`",
          sql.fromChangelogStream(
              FeedSource.read(environment, feed, Boundedness.BOUNDED),
              schema(feed),
              ChangelogMode.upsert()));
    }
    sql.toChangelogStream(sql.sqlQuery(workload.sql()))
        .flatMap(SqlContender::receive, Types.LONG)
        .sinkTo(new DiscardingSink<>());

    Progress progress = Progress.begin(workload, false);
    RunningJob job = setup.submit(environment);
    Setup.await(job, () -> job.awaitEnd(Duration.ZERO) && job.failure().isEmpty());
    return new Result(
        progress.seconds(), Optional.of(new Checksum(progress.rows.sum(), progress.hashes.sum())));
  }

  private static void receive(Row row, Collector<Long> unused) {
    int weight = row.getKind() == RowKind.INSERT || row.getKind() == RowKind.UPDATE_AFTER ? 1 : -1;
    Progress progress = Progress.current();
    progress.rows.add(weight);
    progress.hashes.add(
        weight * Checksum.hash(IntStream.range(0, row.getArity()).mapToObj(row::getField)));
    progress.sawOutput();
  }

  static Schema schema(Feed feed) {
    Schema.Builder schema = Schema.newBuilder().primaryKey("id");
    for (String field : feed.type().getFieldNames()) {
      DataType type =
          feed.type().getTypeAt(field).equals(Types.STRING)
              ? DataTypes.STRING()
              : DataTypes.BIGINT();
      schema.column(field, field.equals("id") ? type.notNull() : type);
    }
    return schema.build();
  }
}
