package dev.composite.job.fetch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.composite.config.value.Schema;
import dev.composite.operators.flow.SourceEvent;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceOutput;
import org.apache.flink.core.io.InputStatus;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The test is both the fetcher and Flink, so it says where each barrier falls. */
class FetchingReaderTest {
  private static final Position BEGUN = Position.START.beginningRead();
  private static final Position FIRST = new Position("first", 1, true, Schema.NONE);
  private static final Position SECOND = new Position("second", 1, true, Schema.NONE);

  private final List<String> emitted = new ArrayList<>();
  private FetchingReader<String> reader;
  private Handover<String> handover;
  private Map<Integer, Position> restored;

  @AfterEach
  void close() throws InterruptedException {
    reader.close();
  }

  @Test
  void aReadYieldsToBarriersAndCountsAsLoadingInEachWindow() throws Exception {
    start(Boundedness.CONTINUOUS_UNBOUNDED);
    ScriptedChanges changes = new ScriptedChanges(0, "a", "b", "c");
    put(new FetchEvent.BeginRead<>(0, BEGUN), changes, new FetchEvent.CommitRead<>(0, FIRST));

    assertThat(turn()).containsExactly("0 loading", "a");
    assertThat(barrier(1)).containsExactly(Position.START, BEGUN);
    assertThat(turn()).containsExactly("b", "0 loading");
    assertThat(turn()).containsExactly("c");
    assertThat(turn()).containsExactly("0 loaded");
    assertThat(barrier(2)).containsExactly(Position.START, FIRST);
    assertThat(changes.isClosed()).isTrue();
  }

  @Test
  void transactionsAreAppliedInOneTurnAndWakeTheJobOnceAWindow() throws Exception {
    start(Boundedness.CONTINUOUS_UNBOUNDED);
    put(new ScriptedChanges(0, "a", "b", "c"), new FetchEvent.CommitRead<>(0, FIRST));
    put(new ScriptedChanges(0, "d"), new FetchEvent.CommitRead<>(0, FIRST));
    put(new ScriptedChanges(0, "e"), new FetchEvent.CommitRead<>(0, SECOND));

    assertThat(turn()).containsExactly("a", "b", "c", "0 loaded");
    assertThat(turn()).containsExactly("d");
    barrier(1);
    assertThat(turn()).containsExactly("e", "0 loaded");
  }

  @Test
  void aPositionThatOnlyMovesOnWakesNobody() throws Exception {
    start(Boundedness.CONTINUOUS_UNBOUNDED);
    put(new FetchEvent.CommitRead<>(0, FIRST));
    put(new FetchEvent.CommitRead<>(0, SECOND));
    turn();
    barrier(1);

    assertThat(turn()).isEmpty();
    assertThat(barrier(2)).containsExactly(Position.START, SECOND);
  }

  @Test
  void aSourceThatCannotBeReadKeepsItsPositionUntilItRecovers() throws Exception {
    start(Boundedness.CONTINUOUS_UNBOUNDED, SECOND, FIRST);
    put(new FetchEvent.NothingRead<>(0, "down"));
    put(new FetchEvent.CommitRead<>(0, FIRST));

    assertThat(restored).isEqualTo(Map.of(0, FIRST, 1, SECOND));
    assertThat(turn()).containsExactly("0 loaded down");
    assertThat(barrier(1)).containsExactly(SECOND, FIRST);
    assertThat(turn()).containsExactly("0 loaded");
  }

  @Test
  void aSliceWaitsForTheNextBarrier() throws Exception {
    start(Boundedness.CONTINUOUS_UNBOUNDED);
    put(new FetchEvent.BeginRead<>(0, BEGUN), new ScriptedChanges(0, "|", "a"));
    turn();

    assertThat(turn()).isEmpty();
    assertThat(reader.isAvailable()).isNotDone();
    barrier(1);
    assertThat(reader.isAvailable()).isDone();
    assertThat(turn()).containsExactly("a", "0 loading");
  }

  @Test
  void theFetcherLearnsOnlyOfCompletedCheckpointsThatSplitNoFetch() throws Exception {
    start(Boundedness.CONTINUOUS_UNBOUNDED);
    put(
        new FetchEvent.BeginRead<>(1, BEGUN),
        new FetchEvent.BeginRead<>(0, BEGUN),
        new FetchEvent.CommitRead<>(0, FIRST),
        new ScriptedChanges(1, "a"),
        new FetchEvent.CommitRead<>(1, FIRST));
    put(new FetchEvent.CommitRead<>(0, SECOND));
    turn();
    barrier(1);
    turn();
    barrier(2);
    turn();
    barrier(3);
    barrier(4);

    reader.notifyCheckpointComplete(1);
    assertThat(handover.checkpointed(0)).isEqualTo(Position.START);
    reader.notifyCheckpointComplete(2);
    assertThat(handover.checkpointed(0)).isEqualTo(FIRST);
    reader.notifyCheckpointComplete(4);
    assertThat(handover.checkpointed(0)).isEqualTo(SECOND);
  }

  @Test
  void aBuildEndsAfterOneFetch() throws Exception {
    start(Boundedness.BOUNDED);
    assertThat(reader.pollNext(new Collected())).isEqualTo(InputStatus.NOTHING_AVAILABLE);
    put(new FetchEvent.NothingRead<>(0, "down"));

    assertThat(turn()).containsExactly("0 loading down");
    assertThat(reader.pollNext(new Collected())).isEqualTo(InputStatus.END_OF_INPUT);
  }

  @Test
  void closingFreesAFetchThatIsHalfApplied() throws Exception {
    start(Boundedness.CONTINUOUS_UNBOUNDED);
    ScriptedChanges changes = new ScriptedChanges(0, "a", "b");
    put(new FetchEvent.BeginRead<>(0, BEGUN), changes);
    turn();

    reader.close();

    assertThat(changes.isClosed()).isTrue();
  }

  @Test
  void aFetcherThatFailsFailsTheTask() throws Exception {
    Error fault = new LinkageError("no driver");
    open(
        Boundedness.BOUNDED,
        () -> {
          throw fault;
        });
    reader.start();
    reader.isAvailable().get(1, TimeUnit.MINUTES);

    assertThatThrownBy(this::turn).hasCause(fault);
  }

  /** The positions are those of the sources 1 and 0, as a log has them. */
  private void start(Boundedness boundedness, Position... saved) throws Exception {
    CompletableFuture<Void> started = new CompletableFuture<>();
    open(boundedness, () -> started.complete(null));
    reader.addSplits(saved.length == 0 ? List.of() : List.of(new Positions(List.of(saved))));
    reader.start();
    started.get(1, TimeUnit.MINUTES);
  }

  private void open(Boundedness boundedness, Runnable onItsThread) {
    Fetcher<String> fetcher =
        new Fetcher<>() {
          @Override
          public String threadName() {
            return "fetcher";
          }

          @Override
          public void run(Map<Integer, Position> positions, Handover<String> given) {
            restored = positions;
            handover = given;
            onItsThread.run();
          }
        };
    reader =
        new FetchingReader<>(
            List.of(1, 0), List.of(fetcher), FetchingReaderTest::show, boundedness);
  }

  private static String show(SourceEvent.Report report) {
    return (report.source() + (report.loaded() ? " loaded " : " loading ") + report.unreadable())
        .strip();
  }

  @SafeVarargs
  @SuppressWarnings("varargs")
  private void put(FetchEvent<String>... events) throws InterruptedException {
    handover.put(new Fetch<>(List.of(events)));
  }

  private List<String> turn() throws IOException {
    emitted.clear();
    reader.pollNext(new Collected());
    return emitted;
  }

  private List<Position> barrier(long checkpoint) {
    return reader.snapshotState(checkpoint).get(0).bySource();
  }

  private final class Collected implements ReaderOutput<String> {
    @Override
    public void collect(String record) {
      emitted.add(record);
    }

    @Override
    public void collect(String record, long timestamp) {
      collect(record);
    }

    @Override
    public void emitWatermark(Watermark watermark) {}

    @Override
    public void markIdle() {}

    @Override
    public void markActive() {}

    @Override
    public SourceOutput<String> createOutputForSplit(String split) {
      return this;
    }

    @Override
    public void releaseOutputForSplit(String split) {}
  }
}
