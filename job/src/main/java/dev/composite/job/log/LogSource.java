package dev.composite.job.log;

import dev.composite.config.plan.SourcePlan;
import dev.composite.job.fetch.Fetcher;
import dev.composite.job.fetch.FetchingSource;
import dev.composite.job.poll.ReadOptions;
import dev.composite.operators.flow.Batch;
import dev.composite.operators.flow.SourceEvent;
import dev.composite.operators.runtime.MetricGroups;
import dev.composite.spi.Shards;
import java.nio.file.Path;
import java.util.List;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.metrics.MetricGroup;

/**
 * One Flink source for all the tables that are read from one log.
 *
 * @param parallelism the job's, which is how many connections read a snapshot
 */
public record LogSource(LoggedSources logged, ReadOptions options, int parallelism)
    implements FetchingSource<Batch> {
  @Override
  public Boundedness getBoundedness() {
    return options.boundedness();
  }

  @Override
  public List<SourcePlan> positioned() {
    return logged.sources();
  }

  @Override
  public List<Fetcher<Batch>> fetchers(MetricGroup metrics, Path scratch) {
    LogFetcher fetcher = new LogFetcher(logged, options, new Shards(parallelism), scratch);
    for (SourcePlan source : logged.sources()) {
      MetricGroups.source(metrics, logged.plan().id(), source.alias())
          .gauge("retainedLogBytes", fetcher::retainedBytes);
    }
    return List.of(fetcher);
  }

  @Override
  public Batch asRecord(SourceEvent.Report report) {
    return new Batch(0, 1, LogEvent.FORMAT.pack(new LogEvent.LogReport(report)));
  }

  /** The tables have their rows only as they were shaped, so a new snapshot must correct them. */
  @Override
  public boolean startsOverIfOutdated() {
    return logged.sources().stream().anyMatch(SourcePlan::hasCorrectedValues);
  }
}
