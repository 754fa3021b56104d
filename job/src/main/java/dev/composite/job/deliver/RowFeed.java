package dev.composite.job.deliver;

import dev.composite.spi.Shards;
import dev.composite.store.delivery.Outbox;
import dev.composite.store.delivery.TargetLedger;
import dev.composite.store.rows.StoredRow;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.ObjLongConsumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Passes pages of rows from the store to one target, and keeps the books on what it took. */
public final class RowFeed {
  private static final Logger LOG = LoggerFactory.getLogger(RowFeed.class);
  private static final Duration SHORTEST_REST = Duration.ofSeconds(2);

  /** Refused rows are tried again for at most this part of the time. */
  private static final int REST_PER_RETRY = 20;

  /** Writes a page of rows and tombstones. It may be sent twice. */
  public interface Sender {
    /** Returns the rows that were refused, each key with its reason. The others are durable. */
    Map<String, String> send(List<StoredRow> page);
  }

  private final Outbox outbox;
  private final TargetLedger ledger;
  private final IntFunction<Sender> senders;
  private TargetLedger.Progress progress;
  private long sentSinceRecord;
  private long refusedSinceRecord;
  private boolean mayHaveRefusals;
  private Instant nextRetry = Instant.MIN;

  RowFeed(Outbox outbox, TargetLedger ledger, IntFunction<Sender> senders) {
    this.outbox = outbox;
    this.ledger = ledger;
    this.senders = senders;
    progress = ledger.progress();
    mayHaveRefusals = !ledger.refusedAfter("").isEmpty();
  }

  public TargetLedger.Progress progress() {
    return progress;
  }

  public void record(TargetLedger.Progress reached) {
    if (!reached.equals(progress)) {
      ledger.record(reached);
      progress = reached;
    }
    if (sentSinceRecord > 0) {
      LOG.info(
          "{}: sent {} rows and removals up to version {}, of which {} were refused",
          ledger.name(),
          sentSinceRecord,
          reached.rowsVersion(),
          refusedSinceRecord);
      sentSinceRecord = 0;
      refusedSinceRecord = 0;
    }
  }

  public void sendChanges(long version, Shards shards) {
    sendChanges(version, shards, Runnable::run);
  }

  /** The consumer runs the sending of all pages, and has made them durable when it returns. */
  public void sendChanges(long version, Shards shards, Consumer<Runnable> together) {
    sendChanges(
        version,
        together,
        (removed, after) -> outbox.changes(removed, after, shards, this::sender));
  }

  /** For a target whose commits are slow, and whose shards all have the same sender. */
  public void sendChangesInFewPages(long version, Shards shards) {
    sendChanges(
        version,
        Runnable::run,
        (removed, after) -> {
          GatheredPages gathered = new GatheredPages();
          outbox.changes(removed, after, shards, shard -> page -> send(gathered.add(page)));
          send(gathered.takeRest());
        });
  }

  /** Removals go first, since they may free a unique value or a row to adopt. */
  private void sendChanges(
      long version, Consumer<Runnable> together, ObjLongConsumer<Boolean> sendAfter) {
    if (Math.min(progress.rowsVersion(), progress.removalsVersion()) < version) {
      together.accept(
          () -> {
            sendAfter.accept(true, progress.removalsVersion());
            sendAfter.accept(false, progress.rowsVersion());
          });
    }
    record(new TargetLedger.Progress(progress.shape(), version, version));
    if (mayHaveRefusals && Instant.now().isAfter(nextRetry)) {
      retryRefused(version);
    }
  }

  /** Sends every live row. */
  public void sendAll(Shards shards) {
    outbox.changes(false, 0, shards, this::sender);
  }

  public void send(List<StoredRow> page) {
    if (!page.isEmpty()) {
      sender(0).accept(page);
    }
  }

  private Consumer<List<StoredRow>> sender(int shard) {
    Sender sender = senders.apply(shard);
    return page -> settle(page, sender.send(page));
  }

  private synchronized void settle(List<StoredRow> page, Map<String, String> refused) {
    sentSinceRecord += page.size();
    refusedSinceRecord += refused.size();
    if (mayHaveRefusals || !refused.isEmpty()) {
      ledger.settle(page.stream().map(StoredRow::key).toList(), refused);
      mayHaveRefusals = true;
    }
  }

  /** The target may have been mended, or a later row may have made way. */
  private void retryRefused(long version) {
    Instant start = Instant.now();
    mayHaveRefusals = false;
    for (Map<String, String> listed = ledger.refusedAfter(""); !listed.isEmpty(); ) {
      List<String> keys = List.copyOf(listed.keySet());
      Map<String, StoredRow> rows = outbox.find(keys);
      List<StoredRow> page =
          keys.stream().map(key -> rows.getOrDefault(key, StoredRow.ghost(key, version))).toList();

      Map<String, String> refused = senders.apply(0).send(page);
      if (!refused.equals(listed)) {
        LOG.info(
            "{}: tried {} refused rows again, and {} still are",
            ledger.name(),
            page.size(),
            refused.size());
        ledger.settle(page.stream().map(StoredRow::key).toList(), refused);
      }
      mayHaveRefusals |= !refused.isEmpty();
      listed = ledger.refusedAfter(keys.get(keys.size() - 1));
    }
    Instant end = Instant.now();
    nextRetry =
        mayHaveRefusals
            ? end.plus(SHORTEST_REST)
                .plus(Duration.between(start, end).multipliedBy(REST_PER_RETRY))
            : Instant.MIN;
  }
}
