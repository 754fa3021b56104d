package dev.composite.operators.gate;

import dev.composite.config.plan.Plan;
import dev.composite.flink.CheckpointRate;
import dev.composite.flink.CheckpointRateFactory;
import dev.composite.flink.TwoInputOperator;
import dev.composite.operators.codec.PackedCodec;
import dev.composite.operators.flow.SourceEvent;
import dev.composite.operators.flow.Tally;
import dev.composite.operators.runtime.Initializer;
import dev.composite.operators.runtime.Provenance;
import dev.composite.packed.Packed;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.api.operators.StreamOperatorParameters;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The one place that decides what is published; it runs at parallelism 1. Checkpoints are aborted
 * and notices of their completion lost, so subtasks that each decided alone would tear a window
 * apart.
 *
 * <p>It decides on each cut as the barrier passes, and tells the gate only once that checkpoint has
 * completed. A replay cuts its windows elsewhere, so a row sent from a lost window might never be
 * retracted.
 */
public final class Monitor extends TwoInputOperator<SourceEvent, Tally, Verdict> {
  private static final long serialVersionUID = 1;
  private static final Logger LOG = LoggerFactory.getLogger(Monitor.class);
  private static final Duration RECHECK_WHILE_IDLE = Duration.ofSeconds(5);

  private final Plan plan;
  private final Provenance provenance;
  private final Docket docket;
  private final Boundedness boundedness;

  private final transient IdleDetector idleness;
  private transient ReleaseDecider decider;
  private transient Provenance.Start start;
  private transient ListState<Packed> snapshot;
  private transient @Nullable Standing logged;

  private Monitor(
      StreamOperatorParameters<Verdict> task,
      Consumer<CheckpointRate> coordinator,
      Plan plan,
      Provenance provenance,
      Docket docket,
      Boundedness boundedness) {
    super(task);
    idleness = new IdleDetector(docket, coordinator);
    this.plan = plan;
    this.provenance = provenance;
    this.docket = docket;
    this.boundedness = boundedness;
  }

  public static CheckpointRateFactory<SourceEvent, Tally, Verdict> factory(
      Plan plan, Provenance provenance, Docket docket, Boundedness boundedness) {
    return new CheckpointRateFactory<>(
        Monitor.class,
        (task, coordinator) ->
            new Monitor(task, coordinator, plan, provenance, docket, boundedness));
  }

  @Override
  @Initializer
  public void initializeState(StateInitializationContext context) throws Exception {
    super.initializeState(context);
    start = provenance.claim(operatorContext(), context);
    decider = new ReleaseDecider(plan, docket);
    snapshot =
        context
            .getOperatorStateStore()
            .getListState(new ListStateDescriptor<>("judge", PackedCodec.SERIALIZER));
  }

  @Override
  public void open() throws Exception {
    super.open();
    for (Packed restored : snapshot.get()) {
      if (start == Provenance.Start.ADOPTED) {
        decider.adopt(restored);
      } else if (start == Provenance.Start.RESUMED) {
        decider.restore(restored).forEach(this::announce);
      }
    }
    operatorContext().every(RECHECK_WHILE_IDLE, idleness::recheck);
  }

  @Override
  protected void processFirst(SourceEvent report) {
    decider.accept((SourceEvent.Report) report);
    idleness.onActivity();
  }

  @Override
  protected void processSecond(Tally tally) {
    decider.accept(tally);
    idleness.onActivity();
  }

  @Override
  public void snapshotState(StateSnapshotContext context) throws Exception {
    super.snapshotState(context);
    decider.decide(context.getCheckpointId());
    idleness.barrierPassed();
    snapshot.update(List.of(decider.snapshot()));
  }

  @Override
  public void notifyCheckpointComplete(long checkpointId) throws Exception {
    super.notifyCheckpointComplete(checkpointId);
    Optional<Verdict> verdict = decider.confirm(checkpointId);
    if (verdict.isPresent()) {
      announce(verdict.get());
      idleness.verdictAnnounced();
    }
  }

  /** What is emitted later than this is dropped, so a build's one window is decided here. */
  @Override
  public void finish() {
    if (boundedness == Boundedness.BOUNDED) {
      decider.decide(Verdict.END_OF_BUILD);
      decider.confirm(Verdict.END_OF_BUILD).ifPresent(this::announce);
    }
  }

  @Override
  public void close() throws Exception {
    super.close();
    docket.close();
  }

  private void announce(Verdict verdict) {
    Standing standing = Standing.of(verdict);
    if (!verdict.replayed() && !standing.equals(logged)) {
      logged = standing;
      LOG.info("{}: the gate {}", plan.id(), standing.describe());
    }
    emit(verdict);
  }
}
