package dev.composite.connectors.kafka;

import dev.composite.config.value.Json;
import dev.composite.spi.DeliveryContext;
import dev.composite.spi.flink.OffsetAndTime;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.utils.Utils;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Where a composite's messages lie in a topic that it writes. That shows when the topic has lost
 * some, to retention or a restore, and when it has some that this writer did not send.
 */
final class TopicPositions {
  private static final Logger LOG = LoggerFactory.getLogger(TopicPositions.class);

  /** How many keys' latest messages are gathered before they are checked. */
  private static final int PAGE = 1_000;

  /**
   * The target's memo, so a stored format. The maps are by partition.
   *
   * @param partitions how many the keys are spread over. It stays as the topic gains more, since a
   *     reader could not tell a key's latest message if they lay in two
   * @param floors the offsets at which the sending of everything last began
   * @param checked the offsets up to which the store knows of every message
   * @param last the latest messages that were sent
   * @param leastVersion is above any that a store which was then restored had sent
   */
  record Memo(
      String topicId,
      int partitions,
      Map<Integer, Long> floors,
      Map<Integer, Long> checked,
      Map<Integer, OffsetAndTime> last,
      long leastVersion) {}

  private final Broker broker;
  private final DeliveryContext context;
  private final OwnMessages own;
  private final boolean isFenced;
  private final String topicId;
  private final int partitions;
  private final Map<Integer, Long> floors;
  private final Map<Integer, Long> checked;
  private final Map<Integer, OffsetAndTime> last;

  private long leastVersion;
  private String saved;
  private boolean isLost;
  private boolean mayHaveStrays = true;

  /** A writer is fenced if the brokers keep out every earlier one. */
  TopicPositions(Broker broker, String topicId, DeliveryContext context, boolean isFenced) {
    this.broker = broker;
    this.topicId = topicId;
    this.context = context;
    this.isFenced = isFenced;
    own = new OwnMessages(context.composite());
    saved = context.memo();

    Map<Integer, Long> ends = broker.writtenEnds();
    Optional<Memo> stored =
        Optional.of(saved).filter(json -> !json.isEmpty()).map(json -> Json.read(json, Memo.class));
    Optional<Memo> ofTopic = stored.filter(memo -> memo.topicId().equals(topicId));
    Memo memo =
        ofTopic.filter(known -> known.partitions() <= ends.size()).orElseGet(() -> infer(ends));
    partitions = memo.partitions();
    floors = new HashMap<>(memo.floors());
    checked = new HashMap<>(memo.checked());
    last = new HashMap<>(memo.last());
    leastVersion = stored.map(Memo::leastVersion).orElse(0L);
    isLost =
        ofTopic.filter(known -> known.partitions() > ends.size()).isPresent()
            || hasLostItsBeginning()
            || Rewinds.isAnyUndone(broker, last);
  }

  /** The partition that Kafka's own producer chose before the topic gained any. */
  int partitionOf(byte[] key) {
    return partitionOf(key, partitions);
  }

  long leastVersion() {
    return leastVersion;
  }

  void raiseVersionsTo(long version) {
    leastVersion = Math.max(leastVersion, version);
  }

  /** Whether everything must be sent again, after {@link #restart}. */
  boolean isLost() {
    return isLost;
  }

  void probe() {
    isLost |= hasLostItsBeginning() || Rewinds.isAnyPast(broker.writtenEnds(), last);
    mayHaveStrays |= !isFenced;
  }

  /** Nothing that the topic has now is relied on any more. */
  void restart() {
    Map<Integer, Long> ends = broker.writtenEnds();
    floors.putAll(ends);
    checked.putAll(ends);
    last.clear();
    isLost = false;
    mayHaveStrays = false;
    save();
  }

  void note(RecordMetadata sent) {
    int partition = sent.partition();
    OffsetAndTime before = last.put(partition, new OffsetAndTime(sent.offset(), sent.timestamp()));
    isLost |= before != null && before.offset() >= sent.offset();
    if ((isFenced && !mayHaveStrays) || checked.getOrDefault(partition, 0L) == sent.offset()) {
      checked.put(partition, sent.offset() + 1);
    }
  }

  /**
   * Hands over the composite's messages that the store may not know of, by key. They come from a
   * job that crashed, that had a store which has since been restored, or that was replaced.
   */
  void checkStrays(Consumer<Map<String, ConsumerRecord<byte[], byte[]>>> check) {
    if (!mayHaveStrays) {
      return;
    }
    Map<Integer, Long> ends = broker.offsets(OffsetSpec.latest());
    Map<String, ConsumerRecord<byte[], byte[]>> latest = new HashMap<>();
    new TopicScan(broker, IsolationLevel.READ_COMMITTED, Map.copyOf(checked), ends)
        .read(
            page -> {
              for (var record : own.among(page)) {
                latest.put(KeyText.of(record.key()), record);
                last.merge(
                    record.partition(),
                    new OffsetAndTime(record.offset(), record.timestamp()),
                    (known, found) -> known.offset() > found.offset() ? known : found);
                if (latest.size() == PAGE) {
                  check.accept(latest);
                  latest.clear();
                }
              }
            });
    if (!latest.isEmpty()) {
      check.accept(latest);
    }
    ends.forEach((partition, end) -> checked.merge(partition, end, Math::max));
    mayHaveStrays = false;
  }

  void save() {
    String memo = Json.write(new Memo(topicId, partitions, floors, checked, last, leastVersion));
    if (!isLost && !memo.equals(saved)) {
      context.remember(memo);
      saved = memo;
    }
  }

  private boolean hasLostItsBeginning() {
    Map<Integer, Long> beginnings = broker.offsets(OffsetSpec.earliest());
    return last.keySet().stream()
        .anyMatch(part -> beginnings.getOrDefault(part, 0L) > floors.getOrDefault(part, 0L));
  }

  /** For a topic of which the store has no memo. Any of its records may be one that is needed. */
  private Memo infer(Map<Integer, Long> ends) {
    Map<Integer, OffsetAndTime> tails = new HashMap<>();
    ends.forEach(
        (partition, end) -> {
          if (end > 0) {
            tails.put(partition, new OffsetAndTime(end - 1, OffsetAndTime.UNKNOWN_TIME));
          }
        });
    boolean deletes = TopicRetention.of(broker.settings()).deletes();
    Map<Integer, Long> beginnings = deletes ? Map.of() : broker.offsets(OffsetSpec.earliest());
    return new Memo(topicId, partitionsInUse(ends.size()), beginnings, ends, tails, 0);
  }

  /** The largest number that puts each of the composite's messages where it is. */
  private int partitionsInUse(int all) {
    TreeSet<Integer> possible =
        IntStream.rangeClosed(1, all).boxed().collect(Collectors.toCollection(TreeSet::new));
    if (all > 1) {
      TopicScan.ofAll(broker).read(page -> ruleOut(possible, page));
    }
    if (possible.isEmpty()) {
      LOG.warn(
          "{}: some keys have messages in two partitions of {}. Delete it to have it written anew",
          context.composite(),
          broker.topic());
    }
    return possible.isEmpty() ? all : possible.last();
  }

  private void ruleOut(Set<Integer> counts, List<ConsumerRecord<byte[], byte[]>> page) {
    for (var record : own.among(page)) {
      counts.removeIf(count -> partitionOf(record.key(), count) != record.partition());
    }
  }

  private static int partitionOf(byte[] key, int count) {
    return Utils.toPositive(Utils.murmur2(key)) % count;
  }
}
