package dev.composite.operators.gate;

import static java.util.Objects.requireNonNull;

import dev.composite.config.gate.Breach;
import dev.composite.config.value.Texts;
import dev.composite.flink.TwoInputOperator;
import dev.composite.operators.codec.StateFormat;
import dev.composite.operators.flow.Batch;
import dev.composite.operators.flow.Update;
import dev.composite.operators.runtime.Initializer;
import dev.composite.operators.runtime.MetricGroups;
import dev.composite.operators.runtime.Tuning;
import dev.composite.operators.state.KeyGroups;
import dev.composite.operators.state.PagedState;
import dev.composite.operators.state.UncachedState;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.apache.flink.api.common.operators.MailboxExecutor;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps updates in checkpointed state until the {@link Monitor} releases their cut. It decides
 * nothing by itself, and it never blocks: a verdict is carried out one bucket at a time, between
 * records and barriers, and a restore has the monitor announce it again.
 *
 * <p>Verdicts are carried out in order, and what waits is tagged with its cut, so a held version of
 * a row never takes the place of a released one. Findings wait as rows do, or they would outlive a
 * crash and flood the store during a load.
 */
public final class Gate extends TwoInputOperator<Batch, Verdict, Release> {
  private static final long serialVersionUID = 1;
  private static final Logger LOG = LoggerFactory.getLogger(Gate.class);

  /** Many, since most rows of a rebuild are equal to the published ones. */
  private static final int ROWS_SAMPLED = 5_000;

  private static final int WRITES_AHEAD_OF_A_BARRIER = 8;

  private final String id;
  private final Tuning tuning;
  private final Boundedness boundedness;

  private transient MailboxExecutor mailbox;
  private transient List<Bucket> buckets;
  private transient @Nullable Bucket[] bucketsByNumber;
  private transient Deque<Verdict> verdicts;
  private transient int nextBucket;
  private transient long lastCut;
  private transient long openBytes;
  private transient volatile long heldRows;
  private transient Breach.@Nullable Fanout sampledFor;

  public Gate(String id, Tuning tuning, Boundedness boundedness) {
    this.id = id;
    this.tuning = tuning;
    this.boundedness = boundedness;
  }

  @Override
  @Initializer
  public void setMailboxExecutor(MailboxExecutor executor) {
    super.setMailboxExecutor(executor);
    mailbox = executor;
  }

  @Override
  @Initializer
  public void initializeState(StateInitializationContext context) throws Exception {
    super.initializeState(context);
    lastCut = context.getRestoredCheckpointId().orElse(0);
    verdicts = new ArrayDeque<>();
    buckets = new ArrayList<>();
    bucketsByNumber = new Bucket[Buckets.COUNT];
    MetricGroups.table(getMetricGroup(), id).gauge(MetricGroups.HELD_ROWS, () -> heldRows);
    boolean isOutdated = StateFormat.isOutdated(StateFormat.claim(context));
    PagedState keyedState = new UncachedState(context.getKeyedStateStore());
    List<Integer> owned = KeyGroups.ownedBy(operatorContext().task());
    for (int bucket = 0; bucket < Buckets.COUNT; bucket++) {
      if (owned.contains(KeyGroups.of(bucket))) {
        setCurrentKey(bucket);
        Bucket restored = new Bucket(bucket, keyedState);
        if (isOutdated) {
          restored.clear();
        }
        bucketsByNumber[bucket] = restored;
        buckets.add(restored);
      }
    }
    if (waitingRows() > 0) {
      LOG.info(
          "{}: the gate has restored {}, not yet released",
          id,
          Texts.count(waitingRows(), "change"));
    }
  }

  /** A bucket is selected only when it is written. */
  @Override
  public boolean hasKeyContext1() {
    return false;
  }

  @Override
  protected void processFirst(Batch updates) {
    requireNonNull(bucketsByNumber[updates.address()]).add(updates);
    openBytes += updates.records().size();

    if (openBytes >= tuning.gateBytes()) {
      writeOpenUpdates();
    }
  }

  @Override
  protected void processSecond(Verdict verdict) {
    verdicts.add(verdict);
    if (verdicts.size() == 1 && boundedness != Boundedness.BOUNDED) {
      scheduleSlice();
    }
  }

  @Override
  public void prepareSnapshotPreBarrier(long checkpointId) {
    // A release that a barrier cuts in two must be staged in the store, which costs more than this
    // wait.
    while (!verdicts.isEmpty()
        && bytesIn(verdicts.getFirst().cut()) <= WRITES_AHEAD_OF_A_BARRIER * tuning.gateBytes()) {
      for (int waiting = verdicts.size(); verdicts.size() == waiting; ) {
        carryOutSlice();
      }
    }
    writeOpenUpdates();
    lastCut = checkpointId;
  }

  /** A build's verdict may overtake its rows, so it waits until both inputs have ended. */
  @Override
  public void finish() {
    writeOpenUpdates();
    while (!verdicts.isEmpty()) {
      carryOutSlice();
    }
  }

  private long waitingRows() {
    return buckets.stream()
        .filter(bucket -> bucket.channel() == Update.Channel.ROWS)
        .mapToLong(Bucket::updates)
        .sum();
  }

  private long bytesIn(long cut) {
    return buckets.stream().mapToLong(bucket -> bucket.bytesIn(cut)).sum();
  }

  private void writeOpenUpdates() {
    for (Bucket bucket : buckets) {
      if (bucket.hasOpenUpdates()) {
        setCurrentKey(bucket.number());
        bucket.writeSegment(lastCut);
      }
    }
    openBytes = 0;
  }

  private void scheduleSlice() {
    mailbox.execute(
        () -> {
          if (!verdicts.isEmpty()) {
            carryOutSlice();
          }
          if (!verdicts.isEmpty()) {
            scheduleSlice();
          }
        },
        "Carry out a verdict");
  }

  /** Applies the oldest verdict to the next bucket that awaits it, or ends that verdict. */
  private void carryOutSlice() {
    Verdict verdict = verdicts.getFirst();
    while (nextBucket < buckets.size()) {
      Bucket bucket = buckets.get(nextBucket++);
      Verdict.Action action = verdict.on(bucket.channel());
      if (bucket.awaits(action, verdict.cut())) {
        setCurrentKey(bucket.number());
        if (action.releases()) {
          bucket.release(
              verdict.cut(),
              action.keepsRemovals(),
              updates -> emit(new Release.Updates(verdict.cut(), updates)));
        } else {
          bucket.hold(verdict.cut(), action.keepsRemovals());
        }
        return;
      }
    }
    nextBucket = 0;
    heldRows = verdict.rows().releases() ? 0 : waitingRows();
    sample(verdict);
    emit(
        new Release.End(
            verdicts.removeFirst(), operatorContext().task().getNumberOfParallelSubtasks()));
  }

  /** Sends samples whenever the figures of a review have changed. */
  private void sample(Verdict verdict) {
    Breach.Fanout breach = verdict.outcome().fanout();
    int wanted = breach == null || breach.equals(sampledFor) ? 0 : ROWS_SAMPLED;
    for (Bucket bucket : buckets) {
      if (wanted > 0 && bucket.channel() == Update.Channel.ROWS) {
        setCurrentKey(bucket.number());
        wanted -=
            bucket.sample(
                verdict.cut(),
                wanted,
                updates ->
                    emit(new Release.HeldSample(new Release.Updates(verdict.cut(), updates))));
      }
    }
    sampledFor = breach;
  }
}
