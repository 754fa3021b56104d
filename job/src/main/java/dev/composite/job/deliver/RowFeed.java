package dev.composite.job.deliver;

import static java.util.Objects.requireNonNullElseGet;

import dev.composite.config.gate.Shrinkage;
import dev.composite.config.value.Texts;
import dev.composite.spi.ConnectorException;
import dev.composite.spi.MessageWriter;
import dev.composite.spi.RowWriter;
import dev.composite.spi.RowWriter.WriteMode;
import dev.composite.spi.Shards;
import dev.composite.spi.TargetRow;
import dev.composite.store.SpareConnections;
import dev.composite.store.StoredComposite;
import dev.composite.store.delivery.Outbox;
import dev.composite.store.delivery.TargetLedger.DeliveryProgress;
import dev.composite.store.rows.StoredRow;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongSupplier;
import org.apache.commons.io.function.IOBiFunction;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Passes pages of rows from the store to one open writer and its shards, and records how far the
 * target has got. A key is on one page, and a pass ends before the next begins, so no shard
 * overtakes another.
 */
final class RowFeed implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(RowFeed.class);
  private static final int MOST_RETRIED_IN_A_WINDOW = 1_000;

  private interface PageWrite
      extends IOBiFunction<RowWriter, List<TargetRow>, Map<String, String>> {}

  private final SinkContext context;
  private final MappedRows rows;
  private final RowWriter writer;
  private final RowWriter first;
  private final SpareConnections<RowWriter> spares;
  private final RefusalTracker refusals;
  private final List<StoredRow> refusedInWindow = new ArrayList<>();
  private final LongAdder sentSinceRecord = new LongAdder();
  private final LongAdder refusedSinceRecord = new LongAdder();

  /** Read at its first use, so that no failure of the constructor leaves the writer open. */
  private @Nullable DeliveryProgress recorded;

  /** It closes the writer. */
  RowFeed(SinkContext context, MappedRows rows, RowWriter writer, RefusalTracker refusals) {
    this.context = context;
    this.rows = rows;
    this.writer = writer;
    this.refusals = refusals;
    first =
        writer instanceof MessageWriter messages && messages.hasOwnKeys()
            ? new RekeyingWriter(messages, context.ledger().keys())
            : writer;
    spares = new SpareConnections<>(() -> Uncheck.get(first::openShard), RowWriter::close);
  }

  SinkContext context() {
    return context;
  }

  MappedRows rows() {
    return rows;
  }

  RowWriter writer() {
    return writer;
  }

  DeliveryProgress progress() {
    recorded = requireNonNullElseGet(recorded, context.ledger()::progress);
    return recorded;
  }

  /** Before anything is removed from a target of another store's, whose rows no gate has seen. */
  void checkShrinking(LongSupplier rowCount) {
    long held = progress().shape().isEmpty() ? rowCount.getAsLong() : 0;
    long stored = held == 0 ? 0 : context.outbox().checksum().rows();
    if (new Shrinkage("", held, stored).exceeds(context.plan().thresholds())) {
      throw ConnectorException.misconfigured(
          ("It has %s that this store never sent, and the table has only %s, so nothing is removed."
                  + " Check the sources and `--store`. If the table is right, set `gate:"
                  + " {removalHaltThreshold: 1}` until it has been delivered.")
              .formatted(Texts.count(held, "row"), stored));
    }
  }

  /** Whether the store has dropped tombstones that the target was never sent. */
  boolean hasMissedRemovals(StoredComposite table) {
    return progress().removalsVersion() < table.prunedVersion();
  }

  void record(DeliveryProgress reached) {
    if (!reached.equals(progress())) {
      context.ledger().record(reached);
      recorded = reached;
    }
    if (sentSinceRecord.sum() > 0) {
      LOG.info(
          "{}: sent {} rows and removals up to version {}, of which {} were refused",
          context.ledger().name(),
          sentSinceRecord.sumThenReset(),
          reached.rowsVersion(),
          refusedSinceRecord.sumThenReset());
    }
  }

  /** Removals go first, since they may free a unique value or a row to adopt. */
  void sendChanges(long version, PageListener listener) {
    spares.closeIdle();
    DeliveryProgress progress = progress();
    if (Math.min(progress.rowsVersion(), progress.removalsVersion()) < version) {
      inWindow(
          listener,
          () -> {
            sendAfter(progress.removalsVersion(), true, RowWriter::write, listener);
            sendAfter(progress.rowsVersion(), false, RowWriter::write, listener);
          });
    }
    record(new DeliveryProgress(progress.shape(), version, version));
    refusals.retry(page -> write(page, listener));
  }

  /** Sends every live row, to a target that has none. */
  void load(PageListener listener) {
    sendAfter(0, false, RowWriter::load, listener);
  }

  /** Runs the sending of pages, in one transaction if the target asks for that. */
  void inWindow(PageListener listener, Runnable pages) {
    if (writer.mode() != WriteMode.ATOMIC) {
      pages.run();
      return;
    }
    writer.inTransaction(
        () -> {
          refusedInWindow.clear();
          pages.run();
          // A later page may have freed a unique value, or brought a row to refer to.
          send(List.copyOf(refusedInWindow), listener);
        });
  }

  void send(List<StoredRow> page, PageListener listener) {
    send(page, first, RowWriter::write, listener);
  }

  /** As {@link #send}, but the refusals are returned and not listed. */
  Map<String, String> write(List<StoredRow> page, PageListener listener) {
    return page.isEmpty() ? Map.of() : write(page, first, RowWriter::write, listener);
  }

  @Override
  public void close() {
    try (writer) {
      spares.closeAll();
    }
  }

  private void sendAfter(long version, boolean removed, PageWrite how, PageListener listener) {
    Outbox outbox = context.outbox();
    if (writer.mode() == WriteMode.SHARED) {
      GatheredPages gathered = new GatheredPages();
      outbox.changes(
          removed,
          version,
          context.shards(),
          shard -> page -> send(gathered.add(page), first, how, listener));
      send(gathered.takeRest(), first, how, listener);
      return;
    }
    outbox.changes(
        removed,
        version,
        writer.mode() == WriteMode.PARALLEL ? context.shards() : Shards.one(),
        shard -> {
          RowWriter own = shard == 0 ? first : spares.of(shard);
          return page -> send(page, own, how, listener);
        });
  }

  private void send(List<StoredRow> page, RowWriter own, PageWrite how, PageListener listener) {
    if (page.isEmpty()) {
      return;
    }
    Map<String, String> refused = write(page, own, how, listener);
    if (writer.mode() == WriteMode.ATOMIC && refusedInWindow.size() < MOST_RETRIED_IN_A_WINDOW) {
      page.stream().filter(row -> refused.containsKey(row.key())).forEach(refusedInWindow::add);
    }
    sentSinceRecord.add(page.size());
    refusedSinceRecord.add(refused.size());
    refusals.settle(page, refused);
  }

  private Map<String, String> write(
      List<StoredRow> page, RowWriter own, PageWrite how, PageListener listener) {
    Map<String, String> refused = new HashMap<>();
    List<TargetRow> fitting =
        page.stream().map(rows::toTarget).filter(row -> rows.fits(row, refused)).toList();
    refused.putAll(Uncheck.apply(how, own, fitting));
    listener.wrote(page, refused.keySet());
    return context.redact(refused);
  }
}
