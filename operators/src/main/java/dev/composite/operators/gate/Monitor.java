package dev.composite.operators.gate;

import dev.composite.config.plan.Plan;
import dev.composite.operators.codec.PackedCodec;
import dev.composite.operators.flow.SourceEvent;
import dev.composite.operators.flow.Tally;
import dev.composite.operators.runtime.Initializer;
import dev.composite.operators.runtime.Provenance;
import dev.composite.packed.Packed;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ScheduledFuture;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.runtime.jobgraph.OperatorID;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.StreamOperatorParameters;
import org.apache.flink.streaming.api.operators.TwoInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The one place that decides what is published; it runs at parallelism 1. It rules on each cut as
 * the barrier passes, and tells the gate only once that checkpoint has completed. A replay cuts its
 * windows elsewhere, so a row sent from a lost window might never be retracted.
 */
final class Monitor extends AbstractStreamOperator<Verdict>
    implements TwoInputStreamOperator<SourceEvent, Tally, Verdict> {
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

  Monitor(
      StreamOperatorParameters<Verdict> task,
      Plan plan,
      Provenance provenance,
      Docket docket,
      Boundedness boundedness) {
    super(task);
    OperatorID id = task.getStreamConfig().getOperatorID();
    idleness =
        new IdleDetector(
            docket,
            task.getOperatorEventDispatcher().getOperatorEventGateway(id)::sendEventToCoordinator);
    this.plan = plan;
    this.provenance = provenance;
    this.docket = docket;
    this.boundedness = boundedness;
  }

  @Override
  @Initializer
  public void initializeState(StateInitializationContext context) throws Exception {
    super.initializeState(context);
    start = provenance.claim(this, context);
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
    long period = RECHECK_WHILE_IDLE.toMillis();
    ScheduledFuture<?> unused =
        getProcessingTimeService().scheduleWithFixedDelay(time -> idleness.recheck(), period, period);
  }

  @Override
  public void processElement1(StreamRecord<SourceEvent> record) {
    decider.accept((SourceEvent.Report) record.getValue());
    idleness.onActivity();
  }

  @Override
  public void processElement2(StreamRecord<Tally> record) {
    decider.accept(record.getValue());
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
    output.collect(new StreamRecord<>(verdict));
  }
}
