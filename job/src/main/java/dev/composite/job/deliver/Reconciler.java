package dev.composite.job.deliver;

import dev.composite.config.gate.Shrinkage;
import dev.composite.config.value.Keys;
import dev.composite.config.value.Texts;
import dev.composite.spi.ConnectorException;
import dev.composite.spi.KeyedTarget;
import dev.composite.spi.MessageWriter;
import dev.composite.spi.RowIndex;
import dev.composite.spi.RowWriter;
import dev.composite.spi.TargetSession;
import dev.composite.store.StoredComposite;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a {@link KeyedTarget} equal to the store. Each window's changes are sent, and recorded only
 * then, so a crash between the two sends them again. Whenever it connects, the columns change or
 * the target may have lost rows, it first brings the target level, by the {@link ReconcileStrategy}
 * that its writer allows. So a new target, a killed build and a restore are all the same case.
 */
final class Reconciler implements TargetSink {
  /** What is open for one set of the table's columns. */
  private record OpenWriter(
      List<String> columns, RowWriter writer, RowFeed feed, ReconcileStrategy strategy) {}

  private final SinkContext context;
  private final TargetSession session;
  private final RefusalTracker refusals;
  private final DriftWatch watch;
  private final StoreRestoreWait restoreWait;

  /** Null unless the target has been brought level. */
  private @Nullable OpenWriter open;

  private boolean isMending;
  private boolean awaitsPreparation;

  /** The last version that the target was sent, also after it has been invalidated. */
  private long delivered;

  Reconciler(KeyedTarget target, SinkContext context) throws IOException {
    this.context = context;
    refusals = new RefusalTracker(context);
    watch = new DriftWatch(context.job().clock());
    restoreWait = new StoreRestoreWait(context.ledger().name(), context.job().clock());
    session = target.connect(new LedgerContext(context));
  }

  @Override
  public void probe() {
    session.probe();
  }

  @Override
  public void deliver(StoredComposite table) {
    deliverOnce(table);
    if (open != null && open.writer().isOutgrown()) {
      deliverOnce(table);
    }
  }

  @Override
  public boolean isReady() {
    return open != null;
  }

  @Override
  public boolean prepare() throws IOException {
    if (!awaitsPreparation) {
      return false;
    }
    awaitsPreparation = false;
    session.prepare();
    return true;
  }

  @Override
  public boolean mend() {
    isMending = true;
    closeWriter();
    return true;
  }

  @Override
  public void close() {
    try (session) {
      closeWriter();
    }
  }

  private void deliverOnce(StoredComposite table) {
    if (open != null
        && open.columns().equals(table.state().layout().names())
        && !open.writer().isOutgrown()) {
      open.strategy().beforeWindow(table, () -> level(table));
    } else if (!restoreWait.isWaiting(table)) {
      level(table);
    }
    if (open != null) {
      open.feed().sendChanges(table.version());
      open.strategy().afterWindow(table, () -> level(table));
    }
  }

  /** Returns false if the target is level, and had lost nothing. */
  private boolean level(StoredComposite table) {
    closeWriter();
    delivered = Math.max(delivered, context.ledger().progress().rowsVersion());
    try {
      MappedRows rows = new MappedRows(context.target().mapping(), table.state().layout());
      RowWriter writer =
          session.open(rows.layout(context.plan(), context.outbox()::inAnyOrder)).orElse(null);
      awaitsPreparation = writer == null;
      return writer == null || level(table, rows, writer);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  private boolean level(StoredComposite table, MappedRows rows, RowWriter writer)
      throws IOException {
    RowFeed feed = null;
    try {
      feed = new RowFeed(context, rows, writer, refusals);
      ReconcileStrategy strategy = strategyFor(writer, rows, feed);
      restoreWait.saw(strategy.survey(table, isMending));
      if (restoreWait.isWaiting(table)) {
        return true;
      }
      if (feed.progress().shape().isEmpty()) {
        checkShrinking(strategy.rowCount());
      }
      long lost = strategy.catchUp(table);
      if (lost > 0) {
        context.note(
            "%s no longer held %s as delivered, and was mended."
                .formatted(context.target().label(), Texts.count(lost, "row")));
      }
      open = new OpenWriter(table.state().layout().names(), writer, feed, strategy);
      isMending = false;
      return lost > 0;
    } finally {
      if (feed == null) {
        writer.close();
      } else if (open == null) {
        feed.close();
      }
    }
  }

  private ReconcileStrategy strategyFor(RowWriter writer, MappedRows rows, RowFeed feed) {
    String shape = Keys.sha256(writer.format(rows.shape()));
    if (writer instanceof MessageWriter messages) {
      return new MessageStrategy(context, messages, rows, feed, shape);
    }
    Optional<RowIndex> index = writer.index();
    if (index.isEmpty()) {
      return new ListingStrategy(context.outbox(), writer, feed, shape);
    }
    IndexComparison comparison = new IndexComparison(index.get(), rows, context.outbox());
    return new IndexStrategy(context.ledger(), comparison, feed, shape, watch, delivered);
  }

  /** For a target that has rows from another store, which the gate has not seen. */
  private void checkShrinking(long held) {
    long stored = held == 0 ? 0 : context.outbox().checksum().rows();
    if (new Shrinkage("", held, stored).exceeds(context.plan().thresholds())) {
      throw ConnectorException.misconfigured(
          ("It has %s that this store never sent, and the table has only %s, so nothing is removed."
                  + " Check the sources and `--store`. If the table is right, set `gate:"
                  + " {removalHaltThreshold: 1}` until it has been delivered.")
              .formatted(Texts.count(held, "row"), stored));
    }
  }

  private void closeWriter() {
    OpenWriter closing = open;
    open = null;
    if (closing != null) {
      closing.feed().close();
    }
  }
}
