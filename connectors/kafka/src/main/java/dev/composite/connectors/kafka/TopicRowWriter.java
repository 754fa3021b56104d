package dev.composite.connectors.kafka;

import static java.util.stream.Collectors.toMap;

import dev.composite.config.value.ValueException;
import dev.composite.connectors.kafka.TopicWriter.Outgoing;
import dev.composite.spi.MessageWriter;
import dev.composite.spi.RowVersion;
import dev.composite.spi.TargetLayout;
import dev.composite.spi.TargetMessage;
import dev.composite.spi.TargetRow;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Writes a bound topic's rows. Programs rely on both formats. Under {@code changes} the key is the
 * row's, and the value says what happened to the row. Under {@code upsert} the key is an object of
 * the key columns, and the value the flat row or a tombstone.
 */
record TopicRowWriter(
    BoundTopic target, TopicWriter topic, TargetLayout table, MessageLayout layout)
    implements MessageWriter {
  private static final Logger LOG = LoggerFactory.getLogger(TopicRowWriter.class);

  @Override
  public Map<String, String> write(List<TargetRow> page, Consumer<Map<String, String>> claim) {
    Map<String, String> refused = new HashMap<>();
    List<Outgoing> messages = new ArrayList<>();
    long least = topic.positions().leastVersion();
    for (TargetRow stored : page) {
      TargetRow row = stored.version() < least ? stored.atVersion(least) : stored;
      try {
        messages.add(row.removed() ? removal(row) : layout.of(row));
      } catch (ValueException unfit) {
        refused.put(row.key(), unfit.reason());
      }
    }
    if (hasOwnKeys()) {
      claim.accept(
          messages.stream().collect(toMap(Outgoing::key, Outgoing::about, (one, last) -> last)));
    }
    refused.putAll(topic.write(messages));
    return refused;
  }

  /** An earlier version may have been sent, so a removal goes even without its last row. */
  private Outgoing removal(TargetRow row) {
    try {
      Outgoing whole = layout.of(row);
      boolean fits =
          row.bytes(table.names()) <= target.mapping().maxRowBytes() && topic.fits(whole);
      return fits ? whole : layout.bareRemoval(row);
    } catch (ValueException unfit) {
      return layout.bareRemoval(row);
    }
  }

  @Override
  public Map<String, String> delete(Collection<String> keys) {
    return topic.write(keys.stream().map(key -> new Outgoing(key, key, null)).toList());
  }

  /**
   * A restored topic may end in a transaction that is still open, and that our next commit
   * completes, so any key in that part may be live. A client that may only write finds nothing.
   */
  @Override
  public void list(Consumer<List<RowVersion>> pages) {
    TopicScan settled = TopicScan.ofAll(topic.broker());
    boolean wasRead =
        settled.read(page -> pages.accept(keysOf(page, true)))
            && settled.unsettledRest().read(page -> pages.accept(keysOf(page, false)));
    if (!wasRead) {
      LOG.warn(
          "{}: the topic {} may not be read, so any messages of an earlier store stay in it",
          table.composite(),
          target.name());
    }
  }

  private List<RowVersion> keysOf(List<ConsumerRecord<byte[], byte[]>> page, boolean isCommitted) {
    List<RowVersion> keys = new ArrayList<>();
    for (var record : reader().own().among(page)) {
      String key = KeyText.of(record.key());
      keys.add(new RowVersion(key, 0, isCommitted && MessageLayout.isRemoval(key, record.value())));
    }
    return keys;
  }

  @Override
  public void strays(Consumer<List<TargetMessage>> pages) {
    topic
        .positions()
        .checkStrays(
            strays -> pages.accept(strays.values().stream().map(reader()::describe).toList()));
  }

  /** Each message is a whole row, so one that lacks a later column is still right. */
  @Override
  public String format(String columns) {
    return layout.shape() + target.mapping().columns();
  }

  @Override
  public String incarnation() {
    return topic.topicId() + " " + target.format() + " ";
  }

  @Override
  public TopicRowReader reader() {
    return new TopicRowReader(topic.broker(), layout, new OwnMessages(table.composite()));
  }

  @Override
  public boolean hasOwnKeys() {
    return target.isUpsert();
  }

  @Override
  public boolean isOutgrown() {
    return layout.isOutgrown();
  }

  @Override
  public boolean hasLostMessages() {
    return topic.positions().isLost();
  }

  @Override
  public void restart() {
    topic.positions().restart();
  }

  @Override
  public void raiseVersionsTo(long version) {
    topic.positions().raiseVersionsTo(version);
  }

  @Override
  public void savePositions() {
    topic.positions().save();
  }
}
