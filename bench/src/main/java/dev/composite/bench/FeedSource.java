package dev.composite.bench;

import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.api.connector.source.lib.NumberSequenceSource;
import org.apache.flink.api.connector.source.lib.NumberSequenceSource.NumberSequenceSplit;
import org.apache.flink.core.io.InputStatus;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.types.Row;

/**
 * Makes a feed's changes as fast as they are taken. Its readers need no splits, so it borrows an
 * enumerator that is never asked for any.
 */
final class FeedSource
    implements Source<Row, NumberSequenceSplit, Collection<NumberSequenceSplit>> {
  private static final long serialVersionUID = 1;

  private final NumberSequenceSource unused = new NumberSequenceSource(0, Setup.PARALLELISM);
  private final Feed feed;
  private final Boundedness boundedness;

  private FeedSource(Feed feed, Boundedness boundedness) {
    this.feed = feed;
    this.boundedness = boundedness;
  }

  /** An unbounded one stays idle after its last change. */
  static DataStream<Row> read(
      StreamExecutionEnvironment environment, Feed feed, Boundedness boundedness) {
    return environment.fromSource(
        new FeedSource(feed, boundedness),
        WatermarkStrategy.noWatermarks(),
        feed.name(),
        feed.type());
  }

  @Override
  public Boundedness getBoundedness() {
    return boundedness;
  }

  @Override
  public SourceReader<Row, NumberSequenceSplit> createReader(SourceReaderContext context) {
    return new FeedReader(feed, context.getIndexOfSubtask(), boundedness);
  }

  @Override
  public SplitEnumerator<NumberSequenceSplit, Collection<NumberSequenceSplit>> createEnumerator(
      SplitEnumeratorContext<NumberSequenceSplit> context) {
    return unused.createEnumerator(context);
  }

  @Override
  public SplitEnumerator<NumberSequenceSplit, Collection<NumberSequenceSplit>> restoreEnumerator(
      SplitEnumeratorContext<NumberSequenceSplit> context, Collection<NumberSequenceSplit> state) {
    return unused.restoreEnumerator(context, state);
  }

  @Override
  public SimpleVersionedSerializer<NumberSequenceSplit> getSplitSerializer() {
    return unused.getSplitSerializer();
  }

  @Override
  public SimpleVersionedSerializer<Collection<NumberSequenceSplit>>
      getEnumeratorCheckpointSerializer() {
    return unused.getEnumeratorCheckpointSerializer();
  }

  private static final class FeedReader implements SourceReader<Row, NumberSequenceSplit> {
    private final Progress progress = Progress.current();
    private final Iterator<Row> rows;
    private final long load;
    private final Boundedness boundedness;
    private long sent;
    private long restedAt = -1;
    private long cutAt = -1;

    FeedReader(Feed feed, int subtask, Boundedness boundedness) {
      rows = feed.of(subtask);
      load = feed.loadOf(subtask);
      this.boundedness = boundedness;
    }

    @Override
    public InputStatus pollNext(ReaderOutput<Row> output) {
      if (sent == 0) {
        progress.sawInput();
      }
      boolean paused = sent == load && !progress.afterLoad().isDone();
      if (!paused && rows.hasNext()) {
        output.collect(rows.next());
        sent++;
        return InputStatus.MORE_AVAILABLE;
      }
      long place = paused ? sent : Long.MAX_VALUE;
      if (restedAt != place) {
        restedAt = place;
        progress.rest();
      }
      return boundedness == Boundedness.BOUNDED
          ? InputStatus.END_OF_INPUT
          : InputStatus.NOTHING_AVAILABLE;
    }

    /** Flink also asks after back pressure, though the last poll said that there was more. */
    @Override
    public CompletableFuture<Void> isAvailable() {
      if (restedAt == Long.MAX_VALUE) {
        return new CompletableFuture<>();
      }
      return restedAt == sent ? progress.afterLoad() : CompletableFuture.completedFuture(null);
    }

    @Override
    public List<NumberSequenceSplit> snapshotState(long cut) {
      if (cutAt != restedAt) {
        cutAt = restedAt;
        progress.sawCutAfterRest(cut);
      }
      return List.of();
    }

    @Override
    public void start() {}

    @Override
    public void addSplits(List<NumberSequenceSplit> splits) {}

    @Override
    public void notifyNoMoreSplits() {}

    @Override
    public void close() {}
  }
}
