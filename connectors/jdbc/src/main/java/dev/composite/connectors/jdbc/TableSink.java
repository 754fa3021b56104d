package dev.composite.connectors.jdbc;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;

import dev.composite.config.plan.Plan;
import dev.composite.config.table.Status;
import dev.composite.config.table.TableLayout;
import dev.composite.config.value.Keys;
import dev.composite.connectors.jdbc.TableComparison.Depth;
import dev.composite.connectors.jdbc.TableComparison.Mismatch;
import dev.composite.job.deliver.MappedRows;
import dev.composite.job.deliver.RowFeed;
import dev.composite.job.deliver.SinkContext;
import dev.composite.job.deliver.TargetSink;
import dev.composite.spi.ConnectorException;
import dev.composite.spi.Shards;
import dev.composite.store.SpareConnections;
import dev.composite.store.StoredComposite;
import dev.composite.store.delivery.Outbox;
import dev.composite.store.delivery.TargetLedger;
import dev.composite.store.rows.StoredRow;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Delivers to a bound table: by a comparison when it connects, the columns change or the table has
 * lost rows, and otherwise each window's changes.
 */
final class TableSink implements TargetSink {
  private static final Logger LOG = LoggerFactory.getLogger(TableSink.class);
  private static final int MOST_RETRIED_IN_A_WINDOW = 1_000;

  /** How long a job that was restored with its store gets to read what it has missed. */
  private static final Duration TIME_TO_CATCH_UP = Duration.ofSeconds(30);

  private final SinkContext context;
  private final Plan plan;
  private final BoundTable target;
  private final TargetLedger ledger;
  private final Outbox outbox;
  private final RowFeed feed;
  private final Shards shards;
  private final Database database;
  private final SpareConnections<TableWriter> spares =
      new SpareConnections<>(this::openSpare, spare -> spare.database().close());
  private final WrittenColumns writtenColumns;
  private final List<StoredRow> refusedInWindow = new ArrayList<>();
  private @Nullable TableWriter writer;
  private final String identity;
  private final Contention contention = new Contention();
  private final TableWatch watch = new TableWatch();
  private @Nullable TableSetup awaitingIndex;

  /** Null unless a comparison has begun and not ended. */
  private @Nullable LostRows lost;

  private boolean isLoading;
  private boolean comparesValues;

  /** A version that the table holds and the store has not reached, and until when it is awaited. */
  private long awaitedVersion;

  private boolean isCaughtUp;

  private Instant awaitedUntil = Instant.MAX;

  /** The columns that the table has been made ready for and brought level in. */
  private @Nullable List<String> columns;

  TableSink(BoundTable target, SinkContext context) {
    this.context = context;
    plan = context.plan();
    this.target = target;
    ledger = context.ledger();
    outbox = context.outbox();
    shards = context.shards();
    feed = context.feed(this::sender);
    database = new Database(target.connection(), false);
    identity = database.dialect().identity(target.connection().resolve());
    writtenColumns = new WrittenColumns(database, target, ledger);
  }

  @Override
  public void probe() {
    if (!database.dialect().identity(target.connection().resolve()).equals(identity)) {
      throw ConnectorException.unavailable("The database's file has been replaced.");
    }
    try {
      database.executeAlone(
          columns == null ? "SELECT 1" : requireNonNull(writer).statements().readNothing());
      writtenColumns.refresh();
    } catch (SQLException failure) {
      throw cannotWrite(database, failure);
    }
  }

  @Override
  public void deliver(StoredComposite table) {
    spares.closeIdle();
    TableLayout layout = table.state().layout();
    long version = table.version();
    isCaughtUp = table.state().status() == Status.UP_TO_DATE;
    try {
      if (layout.names().equals(columns)) {
        watch.checkWitnesses(comparison(version), () -> level(layout, version));
      } else if (!isAwaitingStore(version)) {
        level(layout, version);
      }
      if (columns != null) {
        feed.sendChanges(version, shards(), pages -> together(pages::run));
        watch.checkSum(comparison(version), () -> level(layout, version));
      }
    } catch (SQLException failure) {
      throw cannotWrite(database, failure);
    }
  }

  @Override
  public boolean isReady() {
    return columns != null;
  }

  @Override
  public boolean prepare() {
    TableSetup setup = awaitingIndex;
    awaitingIndex = null;
    try {
      if (setup != null) {
        setup.indexKey();
      }
      return setup != null;
    } catch (SQLException failure) {
      throw cannotWrite(database, failure);
    }
  }

  @Override
  public boolean mend() {
    comparesValues = true;
    columns = null;
    return true;
  }

  @Override
  public void close() {
    spares.closeAll();
    database.close();
  }

  /**
   * Sets the table up, and sends it what it lacks, unless something must be waited for first.
   * Returns whether it had lost rows.
   */
  private boolean level(TableLayout layout, long version) throws SQLException {
    columns = null;
    spares.closeAll();
    MappedRows rows = new MappedRows(target.mapping(), layout);
    TableSetup setup = new TableSetup(database, plan, target, rows);
    if (!setup.table().exists() || setup.lacksIndex()) {
      giveWayToARestore();
    }
    List<String> earlier = writtenColumns.earlier(setup.table());
    LostRows losses = requireNonNullElseGet(lost, () -> new LostRows(feed.progress(), ledger));
    lost = losses;
    if (setup.addsColumns()) {
      feed.record(feed.progress().outdated());
    }
    TableShape shape = setup.apply(() -> outbox.typesOfValues(layout));
    writtenColumns.record(shape, earlier);
    if (setup.lacksIndex()) {
      awaitingIndex = setup;
      return true;
    }
    writer =
        new TableWriter(
            database, new TableWriter.Table(plan, target, shape, contention, outbox::checkFence));

    TableComparison comparison = comparison(version);
    List<BoundRow> newest = comparison.newest(TableWatch.WITNESSES_OF_A_KIND);
    awaitedVersion = newest.isEmpty() ? 0 : newest.get(0).version();
    if (isAwaitingStore(version)) {
      return true;
    }
    if (newest.isEmpty()) {
      giveWayToARestore();
    }
    if (!newest.isEmpty() && feed.progress().shape().isEmpty()) {
      context.checkShrinking(comparison.checksum().rows(), outbox.checksum().rows());
    }
    watch.begin(newest);
    String written = Keys.sha256(rows.shape() + plan.zone() + shape.notations());
    sendWhatItLacks(comparison, !written.equals(feed.progress().shape()), losses);
    lost = null;
    if (losses.count() > 0) {
      context.noteMend(losses.count());
    }
    feed.record(new TargetLedger.Progress(written, version, version));
    columns = layout.names();
    comparesValues = false;
    return losses.count() > 0;
  }

  private void sendWhatItLacks(TableComparison comparison, boolean rewrites, LostRows losses)
      throws SQLException {
    if (comparison.isEmpty()) {
      LOG.info("{}: loading every row", ledger.name());
      together(this::load);
      return;
    }
    LOG.info("{}: comparing the table with the store", ledger.name());
    Depth depth = comparesValues ? Depth.VALUES : Depth.VERSIONS;
    together(
        () ->
            comparison.run(
                rewrites ? Depth.ALL : depth,
                page -> feed.send(page.stream().map(Mismatch::toSend).toList())));
    if (rewrites) {
      losses.forget();
    }
  }

  /** Rows that are sent ahead of a dump's would make it fail, and it has the app's own columns. */
  private void giveWayToARestore() throws SQLException {
    if (feed.progress().rowsVersion() > 0 && database.dialect().isBeingRestored(database)) {
      throw ConnectorException.unavailable(
          "A dump is being restored to its database, and the table is left alone until that ends.");
    }
  }

  /**
   * A table with a later version than the store's was written before the store was restored, and
   * must not be set back. The job's next version is later again, as it comes from the clock. If
   * none comes while the table is up to date, the sources are as the store has them.
   */
  private boolean isAwaitingStore(long version) {
    Instant now = Instant.now();
    if (awaitedVersion <= version || awaitedVersion > now.toEpochMilli()) {
      awaitedUntil = Instant.MAX;
      return false;
    }
    if (awaitedUntil.equals(Instant.MAX)) {
      LOG.warn("{}: the table is newer than the store, and is left as it is", ledger.name());
    }
    if (awaitedUntil.equals(Instant.MAX) || !isCaughtUp) {
      awaitedUntil = now.plus(TIME_TO_CATCH_UP);
    }
    return now.isBefore(awaitedUntil);
  }

  private TableComparison comparison(long version) {
    TableWriter own = requireNonNull(writer);
    ValueComparison values =
        new ValueComparison(database, own.statements(), own.table().shape(), plan.zone());
    return new TableComparison(database, own.statements(), values, outbox, version);
  }

  private void together(Database.Work pages) {
    try {
      if (target.atomic()) {
        contention.keepWhole(() -> database.asOneTransaction(() -> writeWindow(pages)));
      } else {
        pages.run();
      }
    } catch (SQLException failure) {
      throw cannotWrite(database, failure);
    }
  }

  private void writeWindow(Database.Work pages) throws SQLException {
    refusedInWindow.clear();
    Optional.ofNullable(lost).ifPresent(LostRows::forget);
    pages.run();
    // A later page may have freed a unique value, or brought a row to refer to.
    feed.send(List.copyOf(refusedInWindow));
    outbox.checkFence();
  }

  private void load() {
    isLoading = true;
    try {
      feed.sendAll(shards());
    } finally {
      isLoading = false;
    }
  }

  private Shards shards() {
    return requireNonNull(writer).mustBeAlone() ? Shards.one() : shards;
  }

  private TableWriter openSpare() {
    Database spare = new Database(target.connection(), false);
    try {
      return new TableWriter(spare, requireNonNull(writer).table());
    } catch (SQLException failure) {
      try (spare) {
        throw cannotWrite(spare, failure);
      }
    }
  }

  private RowFeed.Sender sender(int shard) {
    TableWriter own = shard == 0 ? requireNonNull(writer) : spares.of(shard);
    return page -> write(own, page);
  }

  private Map<String, String> write(TableWriter own, List<StoredRow> page) {
    try {
      Map<String, String> refused = isLoading ? own.load(page) : own.write(page);
      watch.wrote(page, refused.keySet());
      Optional.ofNullable(lost).ifPresent(losses -> losses.wrote(page, refused.keySet()));
      if (target.atomic() && refusedInWindow.size() < MOST_RETRIED_IN_A_WINDOW) {
        page.stream().filter(row -> refused.containsKey(row.key())).forEach(refusedInWindow::add);
      }
      return refused;
    } catch (SQLException failure) {
      throw cannotWrite(own.database(), failure);
    }
  }

  private ConnectorException cannotWrite(Database through, SQLException failure) {
    LOG.warn(
        "{} to {}: a statement failed with SQL state {}",
        plan.id(),
        target.label(),
        Database.own(failure).getSQLState());
    return through.failure(
        "cannot write the table `" + target.name() + "`",
        failure,
        "Check that the user may select, insert and update there, and that nothing keeps the table"
            + " locked.");
  }
}
