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
  private static final Duration BETWEEN_LOOKS_AT_REST = Duration.ofSeconds(5);

  private final Plan plan;
  private final Provenance provenance;
  private final Docket docket;
  private final Boundedness boundedness;

  private final transient Rest rest;
  private transient Judge judge;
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
    rest =
        new Rest(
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
    judge = new Judge(plan, docket);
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
        judge.adopt(restored);
      } else if (start == Provenance.Start.RESUMED) {
        judge.restore(restored).forEach(this::announce);
      }
    }
    long period = BETWEEN_LOOKS_AT_REST.toMillis();
    ScheduledFuture<?> unused =
        getProcessingTimeService().scheduleWithFixedDelay(time -> rest.lookAgain(), period, period);
  }

  @Override
  public void processElement1(StreamRecord<SourceEvent> record) {
    judge.hear((SourceEvent.Report) record.getValue());
    rest.stir();
  }

  @Override
  public void processElement2(StreamRecord<Tally> record) {
    judge.hear(record.getValue());
    rest.stir();
  }

  @Override
  public void snapshotState(StateSnapshotContext context) throws Exception {
    super.snapshotState(context);
    judge.rule(context.getCheckpointId());
    rest.barrierPassed();
    snapshot.update(List.of(judge.snapshot()));
  }

  @Override
  public void notifyCheckpointComplete(long checkpointId) throws Exception {
    super.notifyCheckpointComplete(checkpointId);
    Optional<Verdict> verdict = judge.confirm(checkpointId);
    if (verdict.isPresent()) {
      announce(verdict.get());
      rest.verdictAnnounced();
    }
  }

  /** What is emitted later than this is dropped, so a build's one window is ruled on here. */
  @Override
  public void finish() {
    if (boundedness == Boundedness.BOUNDED) {
      judge.rule(Verdict.END_OF_BUILD);
      judge.confirm(Verdict.END_OF_BUILD).ifPresent(this::announce);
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
