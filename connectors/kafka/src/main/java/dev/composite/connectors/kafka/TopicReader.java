package dev.composite.connectors.kafka;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.connector.kafka.source.KafkaSource;
import org.apache.flink.connector.kafka.source.KafkaSourceOptions;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplit;
import org.apache.flink.core.io.InputStatus;
import org.apache.flink.util.FlinkRuntimeException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The Kafka connector's reader, made to say when it has caught up. It is first given each partition
 * only up to its end at the start. The connector finishes such a split by the consumer's position,
 * so transaction markers and compacted gaps do not matter. Once all have finished, it is given them
 * again without an end.
 */
final class TopicReader implements SourceReader<TopicEvent, KafkaPartitionSplit> {
  private static final Logger LOG = LoggerFactory.getLogger(TopicReader.class);

  /** Not "no stopping offset", which would leave the connector with the partition's earlier one. */
  private static final long NEVER = Long.MAX_VALUE;

  private enum Phase {
    UNBRIEFED,
    CATCHING_UP,
    FOLLOWING
  }

  private final String name;
  private final TopicOrigin origin;
  private final Boundedness boundedness;
  private final SourceReaderContext context;
  private final MessageEvents messages;
  private final Surveyor surveyor;

  /**
   * Where to go on in each partition that the connector is not reading, or will not once it has
   * caught up.
   */
  private final Map<TopicPartition, Long> resumeAt = new HashMap<>();

  private @Nullable SourceReader<TopicEvent, KafkaPartitionSplit> connector;
  private Phase phase = Phase.UNBRIEFED;
  private String problem = "";
  private boolean replaced;
  private boolean truncated;
  private boolean waiting;

  /** A record that waits for the registry is tried again at each survey. */
  private boolean mayRetry;

  /** They are emitted ahead of any further record. */
  private final List<TopicEvent.Look> looks = new ArrayList<>();

  private TopicEvent.Standing reported = TopicEvent.Standing.AT_FIRST;
  private CompletableFuture<Void> available = new CompletableFuture<>();

  /** The name is the source's, for the log. */
  TopicReader(
      String name, TopicOrigin origin, Boundedness boundedness, SourceReaderContext context) {
    this.name = name;
    this.origin = origin;
    this.boundedness = boundedness;
    this.context = context;
    messages = new MessageEvents(origin);
    surveyor = new Surveyor(origin);
  }

  @Override
  public void start() {
    if (context.getIndexOfSubtask() == 0) {
      surveyor.start(context::sendSourceEventToCoordinator);
    }
  }

  @Override
  public void addSplits(List<KafkaPartitionSplit> splits) {
    splits.forEach(split -> resumeAt.put(split.getTopicPartition(), split.getStartingOffset()));
  }

  @Override
  public void handleSourceEvents(org.apache.flink.api.connector.source.SourceEvent event) {
    Survey survey = (Survey) event;
    problem = survey.problem();
    replaced |= survey.replaced();
    mayRetry = true;
    if (problem.isEmpty()) {
      positions().forEach(split -> looks.add(survey.lookAt(split, waiting)));
    }
    if (problem.isEmpty() && phase == Phase.UNBRIEFED) {
      truncated = survey.truncated();
      catchUp(survey.ends());
    } else if (problem.isEmpty() && phase == Phase.FOLLOWING) {
      follow();
    }
    available.complete(null);
  }

  @Override
  public InputStatus pollNext(ReaderOutput<TopicEvent> output) throws Exception {
    looks.forEach(output::collect);
    looks.clear();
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
      LOG.info("{} has caught up, at offsets {}", name, resumeAt);
      phase = Phase.FOLLOWING;
      follow();
    }
    waiting = phase == Phase.FOLLOWING && isIdle;
    String obstacle = messages.held().map(MessageEvents.Held::problem).orElse(problem);
    TopicEvent.Standing standing =
        new TopicEvent.Standing(
            phase == Phase.FOLLOWING && !replaced, obstacle, truncated, replaced);
    if (!standing.equals(reported)) {
      reported = standing;
      output.collect(standing);
    }
    boolean ends =
        boundedness == Boundedness.BOUNDED && (standing.caughtUp() || !obstacle.isEmpty());
    return ends ? InputStatus.END_OF_INPUT : status;
  }

  @Override
  public CompletableFuture<Void> isAvailable() {
    if (available.isDone()) {
      available = new CompletableFuture<>();
    }
    CompletableFuture<Void> next = available;
    if (connector != null && messages.held().isEmpty()) {
      CompletableFuture<?> unused = connector.isAvailable().thenRun(() -> next.complete(null));
    }
    return next;
  }

  @Override
  public List<KafkaPartitionSplit> snapshotState(long checkpointId) {
    return positions();
  }

  @Override
  public void notifyNoMoreSplits() {}

  @Override
  public void close() throws Exception {
    surveyor.close();
    if (connector != null) {
      connector.close();
    }
  }

  private List<KafkaPartitionSplit> positions() {
    Map<TopicPartition, Long> positions = new HashMap<>(resumeAt);
    beingRead()
        .forEach(split -> positions.put(split.getTopicPartition(), split.getStartingOffset()));
    messages
        .held()
        .map(MessageEvents.Held::record)
        .ifPresent(
            held ->
                positions.put(new TopicPartition(held.topic(), held.partition()), held.offset()));
    return positions.entrySet().stream()
        .map(position -> new KafkaPartitionSplit(position.getKey(), position.getValue()))
        .toList();
  }

  private void catchUp(Map<TopicPartition, Long> ends) {
    LOG.info("{} starts at offsets {}", name, resumeAt);
    List<KafkaPartitionSplit> behind = new ArrayList<>();
    for (Map.Entry<TopicPartition, Long> position : resumeAt.entrySet()) {
      long end = ends.getOrDefault(position.getKey(), 0L);
      if (position.getValue() < end) {
        behind.add(new KafkaPartitionSplit(position.getKey(), position.getValue(), end));
        position.setValue(end);
      }
    }
    read(behind);
    phase = Phase.CATCHING_UP;
  }

  private void follow() {
    if (boundedness != Boundedness.BOUNDED) {
      List<KafkaPartitionSplit> splits = new ArrayList<>();
      resumeAt.forEach((part, offset) -> splits.add(new KafkaPartitionSplit(part, offset, NEVER)));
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
  private SourceReader<TopicEvent, KafkaPartitionSplit> openConnector() {
    KafkaSource<TopicEvent> source =
        KafkaSource.<TopicEvent>builder()
            .setProperties(Broker.consumerProperties(origin.connection().resolve()))
            .setProperty(KafkaSourceOptions.COMMIT_OFFSETS_ON_CHECKPOINT.key(), "false")
            .setTopics(origin.topic())
            .setDeserializer(messages)
            .build();
    try {
      SourceReader<TopicEvent, KafkaPartitionSplit> reader = source.createReader(context);
      reader.start();
      return reader;
    } catch (Exception failure) {
      throw new FlinkRuntimeException(
          "The reader of " + origin.location() + " could not be started", failure);
    }
  }
}
