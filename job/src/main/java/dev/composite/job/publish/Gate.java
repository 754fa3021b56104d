package dev.composite.job.publish;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;

import dev.composite.config.plan.Layouts;
import dev.composite.config.plan.Plan;
import dev.composite.config.table.CellSources;
import dev.composite.flink.OneInputOperator;
import dev.composite.job.poll.ReadOptions;
import dev.composite.operators.codec.StateFormat;
import dev.composite.operators.flow.Batch;
import dev.composite.operators.flow.Update;
import dev.composite.operators.gate.UpdateBuffer;
import dev.composite.operators.runtime.Initializer;
import dev.composite.operators.runtime.Tuning;
import dev.composite.store.JobScope;
import dev.composite.store.Store;
import dev.composite.store.StoreException;
import dev.composite.store.log.EntryFormat;
import dev.composite.store.log.LogEntry;
import dev.composite.store.log.SealedSegment;
import dev.composite.store.rows.FindingEntry;
import dev.composite.store.rows.RowComparison;
import dev.composite.store.rows.RowEntry;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Nets one subtask's updates by key, and seals them into a segment ahead of each barrier, or sooner
 * if they fill its memory. It has no state. A small segment goes whole to the {@link StoreWriter}.
 * A large one is appended to the store, where nothing shows it yet, and only its name goes on.
 *
 * <p>Findings wait as rows do, or they would outlive a crash and flood the store during a load.
 */
public final class Gate extends OneInputOperator<Batch, WindowPart> {
  private static final long serialVersionUID = 1;
  private static final Logger LOG = LoggerFactory.getLogger(Gate.class);

  /** All subtasks together fill no more than this part of the heap. */
  private static final int HEAP_A_BUFFER = 16;

  /** A pooler that is full lets a connection wait, which every large window would pay for. */
  private static final Duration REFUSAL_REMEMBERED = Duration.ofMinutes(10);

  /** Only large windows need a connection. */
  private static final Duration LONGEST_IDLE = Duration.ofSeconds(10);

  private final Plan plan;
  private final ReadOptions options;
  private final long gateBytes;

  private transient UpdateBuffer buffer;
  private transient RowComparison comparison;
  private transient @Nullable Store store;
  private transient Instant lastAppend;
  private transient Instant nextAppend;
  private transient long mostBytes;

  public Gate(Plan plan, ReadOptions options, Tuning tuning) {
    this.plan = plan;
    this.options = options;
    gateBytes = tuning.gateBytes();
  }

  @Override
  @Initializer
  public void initializeState(StateInitializationContext context) throws Exception {
    super.initializeState(context);
    StateFormat.claim(context);
    buffer = new UpdateBuffer();
    CellSources sources = Layouts.cellSources(plan);
    comparison = new RowComparison(sources, sources);
    lastAppend = Instant.EPOCH;
    nextAppend = Instant.MIN;
    int subtasks = operatorContext().task().getNumberOfParallelSubtasks();
    mostBytes = Math.min(gateBytes, Runtime.getRuntime().maxMemory() / HEAP_A_BUFFER / subtasks);
  }

  @Override
  protected void process(Batch updates) {
    buffer.add(updates);
    if (buffer.bytes() >= mostBytes) {
      seal();
    }
  }

  @Override
  public void prepareSnapshotPreBarrier(long checkpointId) {
    seal();
    if (options.clock().instant().isAfter(lastAppend.plus(LONGEST_IDLE))) {
      disconnect();
    }
  }

  @Override
  public void finish() {
    seal();
  }

  @Override
  public void close() throws Exception {
    super.close();
    disconnect();
  }

  private void disconnect() {
    try (Store closing = store) {
      store = null;
    }
  }

  private void seal() {
    Map<Update.Channel, Stream<Update>> net = buffer.drain();
    Fencing.stopIfFenced(
        () -> {
          send(
              RowEntry.FORMAT,
              requireNonNull(net.get(Update.Channel.ROWS))
                  .map(row -> comparison.entry(row.key(), row.rowBefore(), row.row()))
                  .filter(Optional::isPresent)
                  .map(Optional::get));
          send(
              FindingEntry.FORMAT,
              requireNonNull(net.get(Update.Channel.FINDINGS))
                  .map(each -> new FindingEntry(each.key(), each.finding())));
        });
  }

  private <T extends LogEntry<T>> void send(EntryFormat<T> format, Stream<T> sorted) {
    SealedSegment.of(format, operatorContext().task().getIndexOfThisSubtask(), sorted)
        .map(this::appendIfLarge)
        .ifPresent(segment -> emit(new WindowPart.Sealed(segment)));
  }

  /** A server may have no connection left for this subtask. The writer then appends for it. */
  private SealedSegment appendIfLarge(SealedSegment sealed) {
    if (!sealed.isTooLargeToCarry() || options.clock().instant().isBefore(nextAppend)) {
      return sealed;
    }
    try {
      store = requireNonNullElseGet(store, options::openStore);
    } catch (StoreException refused) {
      LOG.warn("{}: a subtask of the gate cannot connect, so the writer appends for it", plan.id());
      nextAppend = options.clock().instant().plus(REFUSAL_REMEMBERED);
      return sealed;
    }
    lastAppend = options.clock().instant();
    LOG.debug("{}: appending a segment of {} entries", plan.id(), sealed.segment().entries());
    return sealed.appendTo(new JobScope(store, plan.id(), options.runId()));
  }
}
