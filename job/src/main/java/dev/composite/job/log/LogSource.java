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

/** One Flink source for all the tables that are read from one log. */
public final class LogSource extends FetchingSource<Batch> {
  private static final long serialVersionUID = 1;

  private final LoggedSources logged;
  private final ReadOptions options;
  private final int parallelism;

  /** The job's parallelism is how many connections read a snapshot. */
  public LogSource(LoggedSources logged, ReadOptions options, int parallelism) {
    this.logged = logged;
    this.options = options;
    this.parallelism = parallelism;
  }

  @Override
  public Boundedness getBoundedness() {
    return options.boundedness();
  }

  @Override
  protected List<SourcePlan> positioned() {
    return logged.sources();
  }

  @Override
  protected List<Fetcher<Batch>> fetchers(MetricGroup metrics, Path scratch) {
    LogFetcher fetcher = new LogFetcher(logged, options, new Shards(parallelism), scratch);
    for (SourcePlan source : logged.sources()) {
      MetricGroups.source(metrics, logged.plan().id(), source.alias())
          .gauge("retainedLogBytes", fetcher::retainedBytes);
    }
    return List.of(fetcher);
  }

  @Override
  protected Batch asRecord(SourceEvent.Report report) {
    return new Batch(0, 1, LogEvent.FORMAT.pack(new LogEvent.LogReport(report)));
  }

  /** The tables have their rows only as they were shaped, so a new snapshot must correct them. */
  @Override
  protected boolean startsOverIfOutdated() {
    return logged.sources().stream().anyMatch(SourcePlan::hasCorrectedValues);
  }
}
