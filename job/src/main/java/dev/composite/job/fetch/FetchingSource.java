package dev.composite.job.fetch;

import dev.composite.config.plan.SourcePlan;
import dev.composite.flink.LocalFolders;
import dev.composite.operators.flow.SourceEvent;
import java.nio.file.Path;
import java.util.List;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.metrics.MetricGroup;
import org.jspecify.annotations.Nullable;

/**
 * A Flink source with one reader, whose state is how far it has applied each of its sources. It
 * must run at parallelism 1.
 */
public interface FetchingSource<T> extends Source<T, Positions, Positions> {

  /** The sources, in the order in which checkpoints have their positions. */
  List<SourcePlan> positioned();

  List<Fetcher<T>> fetchers(MetricGroup metrics, Path scratch);

  T asRecord(SourceEvent.Report report);

  @Override
  default SourceReader<T, Positions> createReader(SourceReaderContext context) {
    Path scratch = LocalFolders.temporary(context.getConfiguration());
    return new FetchingReader<>(
        positioned().stream().map(SourcePlan::index).toList(),
        fetchers(context.metricGroup(), scratch),
        this::asRecord,
        getBoundedness());
  }

  @Override
  default SplitEnumerator<Positions, Positions> createEnumerator(
      SplitEnumeratorContext<Positions> context) {
    return new NothingToAssign();
  }

  @Override
  default SplitEnumerator<Positions, Positions> restoreEnumerator(
      SplitEnumeratorContext<Positions> context, Positions checkpoint) {
    return new NothingToAssign();
  }

  @Override
  default SimpleVersionedSerializer<Positions> getSplitSerializer() {
    return new Positions.Serializer(startsOverIfOutdated());
  }

  @Override
  default SimpleVersionedSerializer<Positions> getEnumeratorCheckpointSerializer() {
    return new Positions.Serializer(startsOverIfOutdated());
  }

  /** Whether positions of a release that gave other values are forgotten. */
  default boolean startsOverIfOutdated() {
    return false;
  }

  /** The one reader knows its work from the plan, and keeps its own positions. */
  final class NothingToAssign implements SplitEnumerator<Positions, Positions> {
    @Override
    public void start() {}

    @Override
    public void handleSplitRequest(int subtask, @Nullable String host) {}

    @Override
    public void addSplitsBack(List<Positions> splits, int subtask) {}

    @Override
    public void addReader(int subtask) {}

    @Override
    public Positions snapshotState(long checkpointId) {
      return new Positions(List.of());
    }

    @Override
    public void close() {}
  }
}
