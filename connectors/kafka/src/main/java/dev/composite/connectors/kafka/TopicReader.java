package dev.composite.connectors.kafka;

import dev.composite.spi.flink.StreamContext;
import dev.composite.spi.flink.StreamEvent;
import dev.composite.spi.flink.StreamEvent.ReaderStatus;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.connector.kafka.source.KafkaSource;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplit;
import org.apache.flink.core.io.InputStatus;
import org.apache.flink.util.FlinkRuntimeException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The reader of Flink's Kafka connector, made to say when it has caught up. It is first given each
 * partition only up to its end at the start. Flink's reader finishes such a split by the consumer's
 * position, so transaction markers and compacted gaps do not matter. Once all have finished, it is
 * given them again without an end.
 *
 * <p>While the schema registry is down, it holds the record at hand and reads no further.
 *
 * <p>Flink's reader, which is {@code connector} below, takes only its own splits, which Flink marks
 * as internal.
 */
final class TopicReader implements SourceReader<StreamEvent, KafkaPartitionSplit> {
  private static final Logger LOG = LoggerFactory.getLogger(TopicReader.class);

  /** Not "no stopping offset", which would leave the connector with the partition's earlier one. */
  private static final long NEVER = Long.MAX_VALUE;

  private enum Phase {
    WITHOUT_METADATA,
    CATCHING_UP,
    FOLLOWING,
    ENDING,
    ENDED
  }

  private final TopicOrigin origin;
  private final StreamContext job;
  private final SourceReaderContext context;
  private final MessageEvents messages;
  private final MetadataPoller poller;

  /**
   * Where to go on in each partition that the connector is not reading, or will not once it has
   * caught up.
   */
  private final Map<Integer, Long> resumeAt = new HashMap<>();

  private @Nullable SourceReader<StreamEvent, KafkaPartitionSplit> connector;
  private Phase phase = Phase.WITHOUT_METADATA;
  private String problem = "";
  private boolean replaced;
  private boolean truncated;
  private boolean waiting;

  /** A record that waits for the registry is tried again whenever metadata comes. */
  private boolean mayRetry;

  /** They are emitted ahead of any further record. */
  private final List<StreamEvent> statuses = new ArrayList<>();

  private ReaderStatus reported = ReaderStatus.AT_FIRST;
  private CompletableFuture<Void> available = new CompletableFuture<>();

  TopicReader(TopicOrigin origin, StreamContext job, SourceReaderContext context) {
    this.origin = origin;
    this.job = job;
    this.context = context;
    messages = new MessageEvents(origin, job);
    poller = new MetadataPoller(origin, job);
  }

  @Override
  public void start() {
    if (context.getIndexOfSubtask() == 0) {
      poller.start(context::sendSourceEventToCoordinator);
    }
  }

  @Override
  public void addSplits(List<KafkaPartitionSplit> splits) {
    splits.forEach(split -> resumeAt.put(split.getPartition(), split.getStartingOffset()));
  }

  @Override
  public void handleSourceEvents(SourceEvent event) {
    if (event instanceof ReaderEnding) {
      phase = Phase.ENDED;
    } else if (phase != Phase.ENDING) {
      take((TopicMetadata) event);
    }
    available.complete(null);
  }

  private void take(TopicMetadata metadata) {
    problem = metadata.problem();
    replaced |= metadata.replaced();
    mayRetry = true;
    if (problem.isEmpty()) {
      positions().forEach((part, offset) -> statuses.add(metadata.statusOf(part, offset, waiting)));
    }
    if (problem.isEmpty() && phase == Phase.WITHOUT_METADATA) {
      truncated = metadata.truncated();
      catchUp(metadata.ends());
    } else if (problem.isEmpty() && phase == Phase.FOLLOWING) {
      follow();
    }
  }

  @Override
  public InputStatus pollNext(ReaderOutput<StreamEvent> output) throws Exception {
    if (phase == Phase.ENDING || phase == Phase.ENDED) {
      return phase == Phase.ENDED ? InputStatus.END_OF_INPUT : InputStatus.NOTHING_AVAILABLE;
    }
    statuses.forEach(output::collect);
    statuses.clear();
    if (mayRetry) {
      mayRetry = false;
      messages.retry(output::collect);
    }
    InputStatus status =
        connector == null || messages.held().isPresent()
            ? InputStatus.NOTHING_AVAILABLE
            : connector.pollNext(output);
    boolean isIdle = status == InputStatus.NOTHING_AVAILABLE && messages.held().isEmpty();
    if (phase == Phase.CATCHING_UP && isIdle && beingRead().isEmpty()) {
      LOG.info("{} has caught up, at offsets {}", job.name(), resumeAt);
      phase = Phase.FOLLOWING;
      follow();
    }
    waiting = phase == Phase.FOLLOWING && isIdle;
    String obstacle = messages.held().map(MessageEvents.HeldRecord::problem).orElse(problem);
    ReaderStatus now =
        new ReaderStatus(phase == Phase.FOLLOWING && !replaced, obstacle, truncated, replaced);
    if (!now.equals(reported)) {
      reported = now;
      output.collect(now);
    }
    if (job.boundedness() == Boundedness.BOUNDED && (now.caughtUp() || !obstacle.isEmpty())) {
      phase = Phase.ENDING;
      context.sendSourceEventToCoordinator(new ReaderEnding());
    }
    return status;
  }

  @Override
  public CompletableFuture<Void> isAvailable() {
    if (available.isDone()) {
      available = new CompletableFuture<>();
    }
    CompletableFuture<Void> next = available;
    if (connector != null && messages.held().isEmpty() && phase != Phase.ENDING) {
      CompletableFuture<?> unused = connector.isAvailable().thenRun(() -> next.complete(null));
    }
    return next;
  }

  @Override
  public List<KafkaPartitionSplit> snapshotState(long checkpointId) {
    return positions().entrySet().stream()
        .map(at -> new KafkaPartitionSplit(partition(at.getKey()), at.getValue()))
        .toList();
  }

  @Override
  public void notifyNoMoreSplits() {}

  @Override
  public void close() throws Exception {
    poller.close();
    if (connector != null) {
      connector.close();
    }
  }

  private Map<Integer, Long> positions() {
    Map<Integer, Long> positions = new HashMap<>(resumeAt);
    beingRead().forEach(split -> positions.put(split.getPartition(), split.getStartingOffset()));
    messages
        .held()
        .map(MessageEvents.HeldRecord::record)
        .ifPresent(held -> positions.put(held.partition(), held.offset()));
    return positions;
  }

  private TopicPartition partition(int number) {
    return new TopicPartition(origin.topic(), number);
  }

  private void catchUp(Map<Integer, Long> ends) {
    LOG.info("{} starts at offsets {}", job.name(), resumeAt);
    List<KafkaPartitionSplit> behind = new ArrayList<>();
    for (Map.Entry<Integer, Long> position : resumeAt.entrySet()) {
      long end = ends.getOrDefault(position.getKey(), 0L);
      if (position.getValue() < end) {
        behind.add(new KafkaPartitionSplit(partition(position.getKey()), position.getValue(), end));
        position.setValue(end);
      }
    }
    read(behind);
    phase = Phase.CATCHING_UP;
  }

  private void follow() {
    if (job.boundedness() != Boundedness.BOUNDED) {
      List<KafkaPartitionSplit> splits = new ArrayList<>();
      resumeAt.forEach(
          (part, offset) -> splits.add(new KafkaPartitionSplit(partition(part), offset, NEVER)));
      read(splits);
      resumeAt.clear();
    }
  }

  private void read(List<KafkaPartitionSplit> splits) {
    if (!splits.isEmpty()) {
      if (connector == null) {
        connector = openConnector();
      }
      connector.addSplits(splits);
    }
  }

  private List<KafkaPartitionSplit> beingRead() {
    return connector == null ? List.of() : connector.snapshotState(0);
  }

  /** Built here and not with the job, since its settings hold the secrets. */
  private SourceReader<StreamEvent, KafkaPartitionSplit> openConnector() {
    KafkaSource<StreamEvent> source =
        KafkaSource.<StreamEvent>builder()
            .setProperties(Broker.consumerProperties(origin.connection().resolve()))
            .setProperty("commit.offsets.on.checkpoint", "false")
            .setTopics(origin.topic())
            .setDeserializer(messages)
            .build();
    try {
      SourceReader<StreamEvent, KafkaPartitionSplit> reader = source.createReader(context);
      reader.start();
      return reader;
    } catch (Exception failure) {
      throw new FlinkRuntimeException(
          "The reader of " + origin.location() + " could not be started", failure);
    }
  }
}
