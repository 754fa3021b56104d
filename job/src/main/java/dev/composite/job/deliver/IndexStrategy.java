package dev.composite.job.deliver;

import dev.composite.spi.RowIndex;
import dev.composite.spi.RowVersion;
import dev.composite.store.StoredComposite;
import dev.composite.store.delivery.TargetLedger;
import dev.composite.store.delivery.TargetLedger.DeliveryProgress;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * For a target with a {@link RowIndex}. It is compared with the store by what it has, and not by
 * what it was sent, since either may have been restored or lost.
 */
final class IndexStrategy implements ReconcileStrategy {
  private static final Logger LOG = LoggerFactory.getLogger(IndexStrategy.class);

  private final TargetLedger ledger;
  private final IndexComparison comparison;
  private final RowIndex index;
  private final RowFeed feed;
  private final String shape;
  private final DriftWatch watch;
  private final long delivered;

  /** The target has lost a row of a version up to the delivered one, if it is written again. */
  IndexStrategy(
      TargetLedger ledger,
      IndexComparison comparison,
      RowFeed feed,
      String shape,
      DriftWatch watch,
      long delivered) {
    this.ledger = ledger;
    this.comparison = comparison;
    index = comparison.index();
    this.feed = feed;
    this.shape = shape;
    this.watch = watch;
    this.delivered = delivered;
  }

  private IndexComparison.Depth depth = IndexComparison.Depth.VERSIONS;

  @Override
  public long survey(StoredComposite table, boolean isMending) {
    if (!shape.equals(feed.progress().shape())) {
      depth = IndexComparison.Depth.ALL;
    } else if (isMending) {
      depth = IndexComparison.Depth.VALUES;
    }
    List<RowVersion> newest = index.newest(DriftWatch.SAMPLES_OF_A_KIND);
    watch.begin(newest);
    return newest.isEmpty() ? 0 : newest.get(0).version();
  }

  @Override
  public long rowCount() {
    return index.checksum().rows();
  }

  @Override
  public long catchUp(StoredComposite table) {
    Set<String> neverTaken = ledger.findings().refusedKeys();
    LongAdder lost = new LongAdder();
    feed.afterEachPage(
        (page, refused) -> {
          watch.wrote(page, refused);
          lost.add(
              page.stream()
                  .filter(row -> row.version() <= delivered)
                  .filter(row -> !refused.contains(row.key()) && !neverTaken.contains(row.key()))
                  .count());
        });
    boolean isEmpty = index.isEmpty();
    LOG.info(
        "{}: {}", ledger.name(), isEmpty ? "loading every row" : "comparing it with the store");
    feed.inWindow(
        () -> {
          lost.reset(); // The transaction may have started again.
          if (isEmpty) {
            feed.load();
          } else {
            comparison.mend(depth, feed::send);
          }
        });
    feed.afterEachPage(watch::wrote);
    feed.record(new DeliveryProgress(shape, table.version(), table.version()));
    return isEmpty || depth != IndexComparison.Depth.ALL ? lost.sum() : 0;
  }

  @Override
  public void beforeWindow(StoredComposite table, Runnable level) {
    watch.checkSamples(index, level);
  }

  @Override
  public void afterWindow(StoredComposite table, BooleanSupplier level) {
    watch.checkSum(comparison::drift, level);
  }
}
