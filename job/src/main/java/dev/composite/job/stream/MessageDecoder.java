package dev.composite.job.stream;

import dev.composite.config.plan.Plan;
import dev.composite.config.plan.SourcePlan;
import dev.composite.config.table.Stems;
import dev.composite.config.value.Schema;
import dev.composite.job.poll.ReadOptions;
import dev.composite.job.record.RecordShaper;
import dev.composite.operators.codec.PackedCodec;
import dev.composite.operators.codec.StateFormat;
import dev.composite.operators.flow.SourceContent;
import dev.composite.operators.flow.SourceEvent;
import dev.composite.operators.runtime.Initializer;
import dev.composite.operators.source.SourceSplitter;
import dev.composite.packed.Packed;
import dev.composite.packed.Packer;
import dev.composite.packed.Unpacker;
import dev.composite.spi.ConnectorException;
import dev.composite.spi.flink.StreamEvent;
import dev.composite.spi.flink.StreamEvent.KeyedMessage;
import dev.composite.spi.flink.StreamEvent.PartitionStatus;
import dev.composite.spi.flink.StreamEvent.ReaderStatus;
import dev.composite.spi.flink.StreamSource;
import dev.composite.store.Store;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.flink.api.common.TaskInfo;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.state.OperatorStateStore;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.runtime.state.FunctionInitializationContext;
import org.apache.flink.runtime.state.FunctionSnapshotContext;
import org.apache.flink.streaming.api.checkpoint.CheckpointedFunction;
import org.apache.flink.streaming.api.functions.ProcessFunction;
import org.apache.flink.util.Collector;
import org.apache.flink.util.OutputTag;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Turns one reader's messages into mutations, and reports to the monitor by a side output. It
 * remembers the fields that it has seen, and a record that has refused the read, since neither is
 * read again after a restore.
 *
 * <p>It also reports with its first mutation after each barrier, or the job would take it for idle.
 */
public final class MessageDecoder extends ProcessFunction<StreamEvent, Mutation>
    implements CheckpointedFunction {
  public static final OutputTag<SourceEvent> REPORTS =
      new OutputTag<>("reports", SourceSplitter.TYPE);

  private static final long serialVersionUID = 1;
  private static final Logger LOG = LoggerFactory.getLogger(MessageDecoder.class);

  private final Plan plan;
  private final SourcePlan source;
  private final StreamSource stream;
  private final ReadOptions options;
  private final Clock clock;
  private transient ListState<Packed> state;
  private transient RecordShaper shaper;
  private transient MessageMutations mutations;
  private transient LossWatch losses;
  private transient RewindWatch rewinds;
  private transient int partitions;
  private transient boolean resumed;

  /** Why the state no longer fits the stream, or nothing. */
  private transient String outdated;

  private transient Schema restored;
  private transient String refusal;
  private transient ReaderStatus reader;
  private transient long reportedChanges;
  private transient boolean reportedInWindow;

  public MessageDecoder(
      Plan plan, SourcePlan source, StreamSource stream, ReadOptions options, Clock clock) {
    this.plan = plan;
    this.source = source;
    this.stream = stream;
    this.options = options;
    this.clock = clock;
  }

  @Initializer
  @Override
  public void initializeState(FunctionInitializationContext context) throws Exception {
    shaper = new RecordShaper(plan, source);
    resumed = context.isRestored();
    reader = ReaderStatus.AT_FIRST;
    restored = Schema.NONE;
    refusal = "";
    outdated = "";
    int format = StateFormat.claim(context);
    OperatorStateStore store = context.getOperatorStateStore();
    state = store.getUnionListState(new ListStateDescriptor<>("seen", PackedCodec.SERIALIZER));
    for (Packed ofOneReader : state.get()) {
      Unpacker unpacker = ofOneReader.unpack();
      restored = restored.with(StateFormat.readSchema(format, unpacker));
      refusal = refusal.isEmpty() ? unpacker.readText() : refusal;
    }
    losses = new LossWatch(plan.id(), source, clock, store);
    rewinds = new RewindWatch(stream, store);
    mutations =
        source.origin().reading().debezium()
            ? new DebeziumMutations(
                plan, source, shaper, followsMessageKeys(store), () -> partitions)
            : new RowMutations(plan, source, shaper, restored);
  }

  @Override
  public void processElement(StreamEvent event, Context context, Collector<Mutation> output) {
    String earlierRefusal = refusal;
    boolean hasMutations = event instanceof KeyedMessage;
    if (outdated.isEmpty() && event instanceof ReaderStatus now && now.replaced()) {
      rebuild(now.problem());
    } else if (outdated.isEmpty() && rewinds.see(event)) {
      rebuild("The topic " + source.origin().location() + " has gone back to an earlier state.");
      refusal = outdated; // Its records are being read, and must not be mixed with the state's.
    }

    if (event instanceof ReaderStatus now) {
      if (now.truncated() && !reader.truncated() && !resumed) {
        shaper.assume(
            source.origin().location(),
            List.of("read without its first records, which retention had deleted"));
      }
      reader = now;
    } else if (event instanceof PartitionStatus status) {
      partitions = status.partitions();
      Optional<Mutation> loss = losses.see(status);
      loss.ifPresent(output::collect);
      hasMutations = loss.isPresent();
    } else if (event instanceof KeyedMessage message) {
      losses.read(message).ifPresent(output::collect);
      if (refusal.isEmpty()) {
        decode(message, output);
      }
    }
    if (event instanceof ReaderStatus
        || (hasMutations && !reportedInWindow)
        || !refusal.equals(earlierRefusal)
        || shaper.schemaChanges() != reportedChanges) {
      reportedChanges = shaper.schemaChanges();
      reportedInWindow = true;
      context.output(REPORTS, report());
    }
  }

  @Override
  public void snapshotState(FunctionSnapshotContext context) throws Exception {
    Packer packer = new Packer();
    packer.writeSchema(restored.with(shaper.schema()));
    packer.writeText(refusal);
    state.update(List.of(packer.pack()));
    losses.snapshot();
    rewinds.snapshot();
    reportedInWindow = false;
  }

  /**
   * State that has rows and lacks this mark is from format 5, which had no routes by message key.
   */
  private boolean followsMessageKeys(OperatorStateStore store) throws Exception {
    ListState<Boolean> marks =
        store.getUnionListState(new ListStateDescriptor<>("follows-message-keys", Types.BOOLEAN));
    boolean follows = restored.names().isEmpty() || marks.get().iterator().hasNext();
    marks.update(follows ? List.of(true) : List.of());
    return follows;
  }

  /** The state has rows that the stream has not, and no message will ever remove them. */
  private void rebuild(String cause) {
    LOG.warn("{}: source {} must be read anew. {}", plan.id(), source.alias(), cause);
    String mend;
    if (options.boundedness() == Boundedness.BOUNDED) {
      mend = "Build the table again.";
    } else if (options.isOnCluster()) {
      mend = "Submit the job again without a savepoint, which rebuilds the table from it.";
    } else {
      try (Store store = options.openStore()) {
        store.catalog().requestRebuild(plan.id());
      }
      mend = "The table is being rebuilt from it.";
    }
    outdated = cause + " " + mend;
  }

  private void decode(KeyedMessage message, Collector<Mutation> output) {
    try {
      for (Mutation mutation : mutations.of(message)) {
        if (mutation.effect() == Mutation.Effect.BAD_RECORD) {
          shaper.refuseIfBad(SourceContent.unpack(mutation.content()));
        }
        output.collect(mutation);
      }
    } catch (ConnectorException unreadable) {
      LOG.warn(
          "{}: source {} is refused at {}",
          plan.id(),
          source.alias(),
          message.value().place().get());
      refusal =
          unreadable.reason()
              + " Once the topic no longer has that record, `composite recompute` reads it again.";
    }
  }

  private SourceEvent.Report report() {
    TaskInfo task = getRuntimeContext().getTaskInfo();
    return new SourceEvent.Report(
        source.index(),
        new SourceEvent.Report.ReaderSlot(
            task.getIndexOfThisSubtask(), task.getNumberOfParallelSubtasks()),
        reader.caughtUp() && refusal.isEmpty(),
        restored.with(shaper.schema()),
        Stream.of(outdated, refusal, reader.problem())
            .filter(problem -> !problem.isEmpty())
            .findFirst()
            .orElse(""),
        reader.truncated(),
        Stems.NONE);
  }
}
