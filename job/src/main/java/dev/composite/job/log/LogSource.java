package dev.composite.job.log;

import dev.composite.job.poll.Positions;
import dev.composite.job.poll.ReadOptions;
import dev.composite.job.poll.SingleReaderSource;
import dev.composite.operators.flow.Parcel;
import dev.composite.spi.Shards;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;

/** One Flink source for all the tables that are read from one log. It must run at parallelism 1. */
public final class LogSource extends SingleReaderSource<Parcel> {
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
  public SourceReader<Parcel, Positions> createReader(SourceReaderContext context) {
    return new LogReader(logged, options, new Shards(parallelism), context);
  }

  /** The tables have their rows only as they were shaped, so a new snapshot must correct them. */
  @Override
  protected boolean startsOverIfOutdated() {
    return logged.sources().stream().anyMatch(source -> source.shaping().calculates());
  }
}
