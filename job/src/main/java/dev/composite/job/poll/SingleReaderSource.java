package dev.composite.job.poll;

import java.util.List;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.jspecify.annotations.Nullable;

/** A Flink source with one reader, whose state is how far it has applied each of its sources. */
public abstract class SingleReaderSource<T> implements Source<T, Positions, Positions> {
  private static final long serialVersionUID = 1;

  @Override
  public SplitEnumerator<Positions, Positions> createEnumerator(
      SplitEnumeratorContext<Positions> context) {
    return new NothingToAssign();
  }

  @Override
  public SplitEnumerator<Positions, Positions> restoreEnumerator(
      SplitEnumeratorContext<Positions> context, Positions checkpoint) {
    return new NothingToAssign();
  }

  @Override
  public SimpleVersionedSerializer<Positions> getSplitSerializer() {
    return new Positions.Serializer(startsOverIfOutdated());
  }

  @Override
  public SimpleVersionedSerializer<Positions> getEnumeratorCheckpointSerializer() {
    return new Positions.Serializer(startsOverIfOutdated());
  }

  /** Whether positions of a release that gave other values are forgotten. */
  protected boolean startsOverIfOutdated() {
    return false;
  }

  /** The one reader knows its work from the plan, and keeps its own positions. */
  private static final class NothingToAssign implements SplitEnumerator<Positions, Positions> {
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
