package dev.composite.job.deliver;

import static java.util.Objects.requireNonNullElseGet;

import dev.composite.config.gate.Shrinkage;
import dev.composite.config.value.Texts;
import dev.composite.spi.ConnectorException;
import dev.composite.spi.MessageWriter;
import dev.composite.spi.RowWriter;
import dev.composite.spi.TargetRow;
import dev.composite.store.StoredComposite;
import dev.composite.store.delivery.TargetLedger.DeliveryProgress;
import dev.composite.store.log.KeyRange;
import dev.composite.store.rows.StoredRow;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.apache.commons.io.function.IOBiFunction;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Passes pages of rows from the store to one open writer, and records how far the target has got.
 */
final class RowFeed implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(RowFeed.class);
  private static final int MOST_RETRIED_IN_A_WINDOW = 1_000;

  private interface PageWrite
      extends IOBiFunction<RowWriter, List<TargetRow>, Map<String, String>> {}

  private final SinkContext context;
  private final MappedRows rows;
  private final RowWriter writer;
  private final RowWriter pageWriter;
  private final String writerId = UUID.randomUUID().toString();
  private final RefusalTracker refusals;
  private final List<StoredRow> refusedInWindow = new ArrayList<>();
  private long sentSinceRecord;
  private long refusedSinceRecord;

  /** Read at its first use, so that no failure of the constructor leaves the writer open. */
  private @Nullable DeliveryProgress recorded;

  /** It closes the writer. */
  RowFeed(SinkContext context, MappedRows rows, RowWriter writer, RefusalTracker refusals) {
    this.context = context;
    this.rows = rows;
    this.writer = writer;
    this.refusals = refusals;
    pageWriter =
        writer instanceof MessageWriter messages && messages.hasOwnKeys()
            ? new RekeyingWriter(messages, context.ledger().keys())
            : writer;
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
    long stored = held == 0 ? 0 : context.outbox().rowCount();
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
    if (sentSinceRecord > 0) {
      LOG.info(
          "{}: sent {} rows and removals up to version {}, of which {} were refused",
          context.ledger().name(),
          sentSinceRecord,
          reached.rowsVersion(),
          refusedSinceRecord);
      sentSinceRecord = 0;
      refusedSinceRecord = 0;
    }
  }

  /** Removals go first, since they may free a unique value or a row to adopt. */
  void sendChanges(long version, PageListener listener) {
    DeliveryProgress progress = progress();
    if (Math.min(progress.rowsVersion(), progress.removalsVersion()) < version) {
      try (SharedWindow window = share(progress.rowsVersion(), false)) {
        inWindow(
            listener,
            () -> {
              inPages(
                  pages -> context.outbox().removalsAfter(progress.removalsVersion(), pages),
                  RowWriter::write,
                  listener);
              sendRows(window, progress.rowsVersion(), RowWriter::write, listener);
            });
      }
    }
    record(new DeliveryProgress(progress.shape(), version, version));
    refusals.retry(page -> write(page, listener));
  }

  /** Sends every live row, to a target that has none. The listener hears of each. */
  void load(PageListener listener) {
    sendRows(KeyRange.ALL, 0, RowWriter::load, listener);
  }

  /** The same as a window of its own, in which other subtasks may take shares. */
  void loadInShares(PageListener listener) {
    try (SharedWindow window = share(0, true)) {
      inWindow(listener, () -> sendRows(window, 0, RowWriter::load, listener));
    }
  }

  /** Runs the sending of pages, in one transaction if the target asks for that. */
  void inWindow(PageListener listener, Runnable pages) {
    if (writer.mode() != RowWriter.WriteMode.ATOMIC) {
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
    send(page, RowWriter::write, listener);
  }

  /** As {@link #send}, but the refusals are returned and not listed. */
  Map<String, String> write(List<StoredRow> page, PageListener listener) {
    return page.isEmpty() ? Map.of() : write(page, RowWriter::write, listener);
  }

  @Override
  public void close() {
    writer.close();
  }

  private SharedWindow share(long after, boolean isLoad) {
    return new SharedWindow(context, writer, writerId, rows.tableColumns(), after, isLoad);
  }

  private void sendRows(SharedWindow window, long after, PageWrite how, PageListener listener) {
    long ofOthers = window.send(keys -> sendRows(keys, after, how, listener));
    sentSinceRecord += ofOthers;
  }

  private void sendRows(KeyRange keys, long after, PageWrite how, PageListener listener) {
    inPages(pages -> context.outbox().rowsAfter(after, keys, pages), how, listener);
  }

  /** A commit of messages costs far more than a row, so those go in larger pages. */
  private void inPages(
      Consumer<Consumer<List<StoredRow>>> source, PageWrite how, PageListener listener) {
    GatheredPages gathered = new GatheredPages();
    source.accept(
        page -> send(writer instanceof MessageWriter ? gathered.add(page) : page, how, listener));
    send(gathered.takeRest(), how, listener);
  }

  private void send(List<StoredRow> page, PageWrite how, PageListener listener) {
    if (page.isEmpty()) {
      return;
    }
    Map<String, String> refused = write(page, how, listener);
    if (writer.mode() == RowWriter.WriteMode.ATOMIC
        && refusedInWindow.size() < MOST_RETRIED_IN_A_WINDOW) {
      page.stream().filter(row -> refused.containsKey(row.key())).forEach(refusedInWindow::add);
    }
    sentSinceRecord += page.size();
    refusedSinceRecord += refused.size();
    refusals.settle(page, refused);
  }

  private Map<String, String> write(List<StoredRow> page, PageWrite how, PageListener listener) {
    Map<String, String> refused = new HashMap<>();
    List<TargetRow> fitting =
        page.stream().filter(row -> rows.fits(row, refused)).map(rows::toTarget).toList();
    refused.putAll(Uncheck.apply(how, pageWriter, fitting));
    listener.wrote(page, refused.keySet());
    return context.redact(refused);
  }
}
