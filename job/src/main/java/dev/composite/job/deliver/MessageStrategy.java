package dev.composite.job.deliver;

import static java.util.stream.Collectors.toMap;

import dev.composite.config.table.Status;
import dev.composite.config.value.ValueException;
import dev.composite.spi.MessageWriter;
import dev.composite.spi.RowVersion;
import dev.composite.spi.TargetMessage;
import dev.composite.spi.TargetRow;
import dev.composite.store.StoredComposite;
import dev.composite.store.delivery.MessageKeys;
import dev.composite.store.delivery.TargetLedger.DeliveryProgress;
import dev.composite.store.rows.StoredRow;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * For a {@link MessageWriter}. Reading its target through is costly, so that is done only when the
 * store does not know it, or it has lost messages. It is then sent every row, and loses its ghosts.
 *
 * <p>A ghost is a live message key that no row is known to have, as after {@code composite delete}.
 * Ghosts are noted in the store, so that neither their number nor a crash matters.
 */
final class MessageStrategy implements ReconcileStrategy {
  private static final Logger LOG = LoggerFactory.getLogger(MessageStrategy.class);
  private static final String NO_ROW = "";

  private final SinkContext context;
  private final RowFeed feed;
  private final MessageWriter writer;
  private final String shape;
  private final MessageKeys keys;

  /** An earlier task may have noted some. */
  private boolean mayHaveGhosts = true;

  MessageStrategy(RowFeed feed, MessageWriter writer, String shape) {
    this.feed = feed;
    this.writer = writer;
    this.shape = writer.incarnation() + shape;
    context = feed.context();
    keys = context.ledger().keys();
  }

  @Override
  public long level(StoredComposite table, boolean isMending) throws IOException {
    DeliveryProgress sent = feed.progress();
    boolean isKnown = sent.shape().startsWith(writer.incarnation());
    if (isKnown) {
      correctStrays(table);
    }
    if (!isKnown || feed.hasMissedRemovals(table)) {
      LOG.info("{}: it is read through, and sent every row", context.ledger().name());
      keys.releaseAll();
      readThrough(table.version());
    } else if (isMending || writer.hasLostMessages()) {
      LOG.warn("{}: it may lack rows, and is sent every row", context.ledger().name());
      readThrough(sent.removalsVersion());
    } else if (!sent.shape().equals(shape)) {
      LOG.info("{}: it is sent every row, in a new shape", context.ledger().name());
      feed.record(new DeliveryProgress(shape, 0, sent.removalsVersion()));
    }
    return 0;
  }

  @Override
  public void beforeWindow(StoredComposite table, Runnable reopen) {
    if (writer.hasLostMessages()) {
      reopen.run();
    } else {
      correctStrays(table);
    }
  }

  /** The ghosts go last, since only the sending of the rows shows which message keys they have. */
  @Override
  public void afterWindow(BooleanSupplier reopen) {
    while (mayHaveGhosts) {
      List<String> page = keys.pageOwnedBy(NO_ROW);
      mayHaveGhosts = !page.isEmpty();
      if (mayHaveGhosts) {
        removeGhosts(page);
        keys.release(page);
      }
    }
    writer.savePositions();
  }

  private void readThrough(long removalsVersion) throws IOException {
    writer.list(this::noteGhosts);
    feed.checkShrinking(() -> keys.countOwnedBy(NO_ROW));
    feed.record(new DeliveryProgress(shape, 0, removalsVersion));
    writer.restart();
  }

  /** Takes the next page of the target's keys, of which each one's last stands. */
  private void noteGhosts(List<RowVersion> page) {
    Map<String, RowVersion> last = new HashMap<>();
    page.forEach(message -> last.put(message.key(), message));
    keys.release(last.values().stream().filter(RowVersion::removed).map(RowVersion::key).toList());
    last.values().removeIf(RowVersion::removed);
    keys.claim(last.keySet(), NO_ROW);
  }

  /** A ghost stands for no row, under which its refusal could be listed. */
  private void removeGhosts(List<String> messageKeys) {
    Map<String, String> refused =
        writer.hasOwnKeys()
            ? writer.delete(messageKeys)
            : feed.write(context.outbox().removalsAmong(messageKeys), PageListener.NONE);
    if (!refused.isEmpty()) {
      LOG.warn(
          "{}: it refused the removal of {} messages of an earlier store, which stay in it",
          context.ledger().name(),
          refused.size());
    }
  }

  /** While the table is held or has failed, the messages may be newer than a restored store. */
  private void correctStrays(StoredComposite table) {
    if (table.state().status() == Status.UP_TO_DATE) {
      writer.strays(this::correct);
    }
  }

  /** Follows each message with the right one, unless it is that, or its row is about to be sent. */
  private void correct(List<TargetMessage> strays) {
    List<String> found = strays.stream().map(TargetMessage::key).toList();
    Map<String, StoredRow> stored =
        writer.hasOwnKeys() ? ownersOf(found) : context.outbox().findOrGhosts(found);
    Map<String, StoredRow> wrong = new LinkedHashMap<>();
    List<String> unowned = new ArrayList<>();
    for (TargetMessage message : strays) {
      StoredRow row = stored.get(message.key());
      if (row != null && mustFollow(message, row)) {
        wrong.put(row.key(), row);
      } else if (row == null && !message.removed()) {
        unowned.add(message.key());
      }
    }
    feed.write(List.copyOf(wrong.values()), PageListener.NONE);
    // A row that is yet to be sent may claim one, and must not be removed meanwhile.
    keys.claim(unowned, NO_ROW);
    mayHaveGhosts |= !unowned.isEmpty();
  }

  private Map<String, StoredRow> ownersOf(List<String> messageKeys) {
    Map<String, String> owners = keys.ownersOf(messageKeys);
    Map<String, StoredRow> stored = context.outbox().find(Set.copyOf(owners.values()));
    return owners.entrySet().stream()
        .filter(owner -> stored.containsKey(owner.getValue()))
        .collect(toMap(Map.Entry::getKey, owner -> stored.get(owner.getValue())));
  }

  private boolean mustFollow(TargetMessage message, StoredRow row) {
    boolean isRight = message.removed() ? row.isRemoved() : standsFor(message, row);
    if (message.version() > row.version()) {
      writer.raiseVersionsTo(isRight ? message.version() : message.version() + 1);
    }
    return !isRight && (row.isRemoved() || row.version() <= feed.progress().rowsVersion());
  }

  private boolean standsFor(TargetMessage message, StoredRow stored) {
    try {
      TargetRow row = feed.rows().toTarget(stored.atVersion(message.version()));
      return !row.removed()
          && writer.reader().keyOf(row).equals(message.key())
          && writer.reader().contentOf(row).equals(message.content());
    } catch (ValueException unfit) {
      return false;
    }
  }
}
