package dev.composite.job.poll;

import static java.util.Objects.requireNonNull;

import dev.composite.config.plan.Plan;
import dev.composite.config.plan.SourcePlan;
import dev.composite.config.value.Texts;
import dev.composite.flink.LocalFolders;
import dev.composite.flink.ReadProgress;
import dev.composite.operators.flow.SourceEvent;
import dev.composite.operators.runtime.MetricGroups;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.function.BiFunction;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.core.io.InputStatus;
import org.apache.flink.metrics.Counter;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Applies spooled reads to the dataflow, one at a time, and tells the monitor while a round of them
 * is half applied. A source is polled again only after a checkpoint has found no read in progress,
 * so that sources which never stop changing still leave windows that can be published.
 */
final class PollingReader implements SourceReader<SourceEvent, Positions> {
  private static final Logger LOG = LoggerFactory.getLogger(PollingReader.class);
  private static final int RECORDS_A_TURN = 64;

  private final Plan plan;
  private final List<SourcePlan> sources;
  private final ReadOptions options;
  private final SourceReaderContext context;

  private final Inbox inbox;
  private final Collection<List<SourcePlan>> groups;
  private final List<Thread> threads = new ArrayList<>();
  private final List<Position> positions;
  private final Set<Integer> polled = new HashSet<>();
  private final Counter recordsApplied;

  /**
   * Rounds that have been applied, with the first clean cut after each; zero until there is one.
   */
  private final Map<Round, Long> awaitingCleanCut = new HashMap<>();

  private @Nullable Round applying;

  /** The reads of that round which have not been applied to their end. */
  private final Deque<Outcome> due = new ArrayDeque<>();

  private @Nullable Sweep sweep;
  private CompletableFuture<Void> nextBarrier = CompletableFuture.completedFuture(null);

  /** For each source, the records of its last whole read since this reader started. */
  private final Map<Integer, Long> recordsHeld = new HashMap<>();

  /** For each source, the records of its read that are still in the spool. */
  private final AtomicLongArray pending;

  PollingReader(Plan plan, ReadOptions options, SourceReaderContext context) {
    this.plan = plan;
    this.options = options;
    this.context = context;
    sources = PollingSource.sourcesOf(plan);
    groups = Moment.groups(sources, options.boundedness());
    inbox = new Inbox(groups.size());
    positions = new ArrayList<>(Collections.nCopies(plan.sources().size(), Position.START));
    pending = new AtomicLongArray(plan.sources().size());
    sources.forEach(
        source ->
            MetricGroups.source(context.metricGroup(), plan.id(), source.alias())
                .gauge(MetricGroups.PENDING_RECORDS, () -> pending.get(source.index())));
    recordsApplied = ReadProgress.appliedCounter(context.metricGroup());
  }

  /** Flink gives back the one split that was checkpointed, before it starts the reader. */
  @Override
  public void addSplits(List<Positions> restored) {
    restored.forEach(split -> Collections.copy(positions, split.bySource()));
  }

  @Override
  public void start() {
    Path spoolFolder = LocalFolders.temporary(context.getConfiguration());
    Counter recordsRead = ReadProgress.readCounter(context.metricGroup());
    BiFunction<SourcePlan, Moment, Poller> openPoller =
        (source, moment) -> Poller.of(new PolledSource(plan, source, options, recordsRead), moment);
    for (List<SourcePlan> group : groups) {
      Thread thread =
          new Thread(
              new PollingThread(group, openPoller, List.copyOf(positions), spoolFolder, inbox),
              "poll " + plan.id() + "/" + group.get(0).alias());
      thread.setDaemon(true);
      thread.start();
      threads.add(thread);
    }
  }

  @Override
  public InputStatus pollNext(ReaderOutput<SourceEvent> output) throws IOException {
    if (applying != null) {
      if (nextBarrier.isDone()) {
        continueApplying(due.getFirst(), output);
      }
      return nextBarrier.isDone() ? InputStatus.MORE_AVAILABLE : InputStatus.NOTHING_AVAILABLE;
    }
    if (options.boundedness() == Boundedness.BOUNDED && polled.size() == sources.size()) {
      return InputStatus.END_OF_INPUT;
    }
    Round round = inbox.take();
    if (round == null) {
      return InputStatus.NOTHING_AVAILABLE;
    }
    begin(round, output);
    return InputStatus.MORE_AVAILABLE;
  }

  @Override
  public CompletableFuture<Void> isAvailable() {
    return applying == null ? inbox.available() : nextBarrier;
  }

  @Override
  public List<Positions> snapshotState(long checkpointId) {
    nextBarrier.complete(null);
    if (applying == null) {
      awaitingCleanCut.replaceAll((round, cut) -> cut == 0 ? checkpointId : cut);
    }
    return List.of(new Positions(List.copyOf(positions)));
  }

  @Override
  public void notifyCheckpointComplete(long checkpointId) {
    for (Round round : List.copyOf(awaitingCleanCut.keySet())) {
      long cut = requireNonNull(awaitingCleanCut.get(round));
      if (cut != 0 && cut <= checkpointId) {
        awaitingCleanCut.remove(round);
        round.done().complete(List.copyOf(positions));
      }
    }
  }

  @Override
  public void notifyNoMoreSplits() {}

  @Override
  public void close() throws IOException {
    threads.forEach(Thread::interrupt);
    inbox.close();
    if (applying != null) {
      applying.discardSpools();
    }
  }

  /** Every read of the round counts as loading from here on, so no cut has only some of them. */
  private void begin(Round round, ReaderOutput<SourceEvent> output) {
    round.outcomes().forEach(outcome -> begin(outcome, output));
    if (round.hasReads()) {
      applying = round;
    } else if (options.boundedness() != Boundedness.BOUNDED) {
      round.done().complete(List.copyOf(positions));
    }
  }

  private void begin(Outcome outcome, ReaderOutput<SourceEvent> output) {
    int source = outcome.source();
    polled.add(source);
    Position position = positions.get(source);
    if (outcome.read() != null) {
      positions.set(source, position.beginningRead());
      output.collect(SourceEvent.Report.loading(source));
      due.addFirst(outcome); // The last source first, as in the inbox.
      return;
    }
    if (!outcome.unreadable().isEmpty()) {
      // The reason may quote a record, so it is left to the activity.
      LOG.warn(
          "{}: source {}: cannot be read, and is tried again at each poll",
          plan.id(),
          plan.aliases().get(source));
    }
    output.collect(position.report(source, outcome.unreadable()));
  }

  private void continueApplying(Outcome outcome, ReaderOutput<SourceEvent> output)
      throws IOException {
    int source = outcome.source();
    long number = positions.get(source).reads();
    Poller.Read read = requireNonNull(outcome.read());
    Spool spool = outcome.spool();
    long recordsInRead = spool == null ? 0 : spool.size();
    if (spool != null && spool.remaining() > 0) {
      for (long left = Math.min(RECORDS_A_TURN, spool.remaining()); left > 0; left--) {
        output.collect(spool.take(source, read.whole() ? number : SourceEvent.Upsert.CHANGE));
        recordsApplied.inc();
      }
      pending.set(source, spool.remaining());
      return;
    }
    if (read.whole() && !sweepASlice(source, number, recordsInRead, output)) {
      // It keeps the job from resting.
      output.collect(SourceEvent.Report.loading(source));
      nextBarrier = new CompletableFuture<>();
      return;
    }
    positions.set(source, new Position(read.cursor(), number, true, read.schema()));
    output.collect(positions.get(source).report(source, ""));
    outcome.discardSpool();
    LOG.info(
        "{}: source {}: applied read {}, of {} with {}",
        plan.id(),
        plan.aliases().get(source),
        number,
        read.whole() ? "the whole source" : "its changes",
        Texts.count(recordsInRead, "record"));
    due.removeFirst();
    if (due.isEmpty()) {
      awaitingCleanCut.put(requireNonNull(applying), 0L);
      applying = null;
    }
  }

  /** Returns whether that was the last. A build reads once, so it has nothing to wait for. */
  private boolean sweepASlice(
      int source, long read, long recordsInRead, ReaderOutput<SourceEvent> output) {
    if (sweep == null) {
      long held = recordsHeld.getOrDefault(source, read == 1 ? 0 : recordsInRead);
      sweep = new Sweep(held, plan.window());
      recordsHeld.put(source, recordsInRead);
    }
    sweep.next(key -> output.collect(new SourceEvent.EndOfRead(source, key, read)));
    sweep = sweep.isDone() ? null : sweep;
    return sweep == null;
  }
}
