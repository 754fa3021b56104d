package dev.composite.job.fetch;

import static java.util.Objects.requireNonNull;

import dev.composite.job.fetch.FetchEvent.SpooledChanges;
import dev.composite.operators.flow.SourceEvent;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.core.io.InputStatus;

/**
 * Applies fetches to the dataflow, one at a time. Flink starts a checkpoint only between two calls
 * of {@link #pollNext}, and a call ends within a fetch only while some source counts as loading. So
 * no barrier falls inside a log's transaction, and no window with half a read is published.
 */
final class FetchingReader<T> implements SourceReader<T, Positions> {
  private final List<Integer> sources;
  private final List<? extends Fetcher<T>> fetchers;
  private final Function<SourceEvent.Report, T> asRecord;
  private final Boundedness boundedness;
  private final Handover<T> handover;
  private final Map<Thread, Duration> threads = new HashMap<>();
  private final Map<Integer, Position> positions = new HashMap<>();

  /** Of the checkpoints in progress that have found no fetch half applied. */
  private final NavigableMap<Long, Map<Integer, Position>> byCheckpoint = new TreeMap<>();

  private final Deque<FetchEvent<T>> due = new ArrayDeque<>();
  private final Set<Integer> loading = new HashSet<>();
  private final Map<Integer, SourceEvent.Report> reported = new HashMap<>();
  private CompletableFuture<Void> nextBarrier = CompletableFuture.completedFuture(null);
  private boolean hasReportedInThisWindow;
  private long fetchesTaken;

  /** The sources are in the order of their checkpointed positions. */
  FetchingReader(
      List<Integer> sources,
      List<? extends Fetcher<T>> fetchers,
      Function<SourceEvent.Report, T> asRecord,
      Boundedness boundedness) {
    this.sources = sources;
    this.fetchers = fetchers;
    this.asRecord = asRecord;
    this.boundedness = boundedness;
    handover = new Handover<>(fetchers.size());
    sources.forEach(source -> positions.put(source, Position.START));
  }

  /** Flink gives back the one split that was checkpointed, before it starts the reader. */
  @Override
  public void addSplits(List<Positions> restored) {
    for (Positions split : restored) {
      for (int index = 0; index < Math.min(sources.size(), split.bySource().size()); index++) {
        positions.put(sources.get(index), split.bySource().get(index));
      }
    }
  }

  @Override
  public void start() {
    Map<Integer, Position> restored = Map.copyOf(positions);
    for (Fetcher<T> fetcher : fetchers) {
      Thread thread = new Thread(() -> run(fetcher, restored), fetcher.threadName());
      thread.setDaemon(true);
      thread.start();
      threads.put(thread, fetcher.timeToStop());
    }
  }

  @Override
  public InputStatus pollNext(ReaderOutput<T> output) throws IOException {
    if (due.isEmpty()) {
      if (boundedness == Boundedness.BOUNDED && fetchesTaken == fetchers.size()) {
        return InputStatus.END_OF_INPUT;
      }
      Fetch<T> fetch = handover.take();
      if (fetch == null) {
        return InputStatus.NOTHING_AVAILABLE;
      }
      fetchesTaken++;
      due.addAll(fetch.events());
    }
    while (!due.isEmpty() && nextBarrier.isDone()) {
      if (apply(due.getFirst(), output)) {
        due.removeFirst();
      } else if (!loading.isEmpty()) {
        break;
      }
    }
    return nextBarrier.isDone() ? InputStatus.MORE_AVAILABLE : InputStatus.NOTHING_AVAILABLE;
  }

  @Override
  public CompletableFuture<Void> isAvailable() {
    return due.isEmpty() ? handover.available() : nextBarrier;
  }

  @Override
  public List<Positions> snapshotState(long checkpointId) {
    hasReportedInThisWindow = false;
    nextBarrier.complete(null);
    if (due.isEmpty()) {
      byCheckpoint.put(checkpointId, Map.copyOf(positions));
    }
    return List.of(new Positions(sources.stream().map(positions::get).toList()));
  }

  /** A checkpoint stands for all before it, whose own notices may have been lost. */
  @Override
  public void notifyCheckpointComplete(long checkpointId) {
    NavigableMap<Long, Map<Integer, Position>> completed = byCheckpoint.headMap(checkpointId, true);
    if (!completed.isEmpty()) {
      handover.setCheckpointed(completed.lastEntry().getValue());
      completed.clear();
    }
  }

  @Override
  public void notifyNoMoreSplits() {}

  @Override
  public void close() throws InterruptedException {
    threads.keySet().forEach(Thread::interrupt);
    handover.close();
    new Fetch<>(List.copyOf(due)).discard();
    for (Map.Entry<Thread, Duration> thread : threads.entrySet()) {
      TimeUnit.MILLISECONDS.timedJoin(thread.getKey(), thread.getValue().toMillis());
    }
  }

  private void run(Fetcher<T> fetcher, Map<Integer, Position> restored) {
    try {
      fetcher.run(restored, handover);
    } catch (InterruptedException | RuntimeException | Error failure) {
      handover.fail(failure); // Nobody asks once the reader is closed.
    }
  }

  /** Returns whether the event has been applied to its end. */
  private boolean apply(FetchEvent<T> event, ReaderOutput<T> output) throws IOException {
    int source = event.source();
    if (event instanceof SpooledChanges<T> changes) {
      return emit(changes, output);
    } else if (event instanceof FetchEvent.BeginRead<T> begin) {
      positions.put(source, begin.position());
      loading.add(source);
      report(SourceEvent.Report.loading(source), output);
    } else if (event instanceof FetchEvent.CommitRead<T> commit) {
      positions.put(source, commit.position());
      loading.remove(source);
      SourceEvent.Report loaded = commit.position().report(source, "");
      // A position that only moves on must not wake a job that is idle.
      if (!loaded.equals(reported.get(source))) {
        report(loaded, output);
      }
    } else if (event instanceof FetchEvent.NothingRead<T> nothing) {
      report(requireNonNull(positions.get(source)).report(source, nothing.unreadable()), output);
    }
    return true;
  }

  private boolean emit(SpooledChanges<T> changes, ReaderOutput<T> output) throws IOException {
    InputStatus status = changes.emit(output::collect);
    // Without a report, the job would take the window for an idle one, and space out its barriers.
    if (!hasReportedInThisWindow && reported.containsKey(changes.source())) {
      report(reported.get(changes.source()), output);
    }
    if (status == InputStatus.NOTHING_AVAILABLE) {
      nextBarrier = new CompletableFuture<>();
    } else if (status == InputStatus.END_OF_INPUT) {
      changes.close();
    }
    return status == InputStatus.END_OF_INPUT;
  }

  private void report(SourceEvent.Report report, ReaderOutput<T> output) {
    output.collect(asRecord.apply(report));
    reported.put(report.source(), report);
    hasReportedInThisWindow = true;
  }
}
