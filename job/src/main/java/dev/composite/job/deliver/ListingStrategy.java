package dev.composite.job.deliver;

import dev.composite.spi.RowVersion;
import dev.composite.spi.RowWriter;
import dev.composite.store.StatementBatch;
import dev.composite.store.StoredComposite;
import dev.composite.store.delivery.Outbox;
import dev.composite.store.delivery.TargetLedger.DeliveryProgress;
import dev.composite.store.rows.StoredRow;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** For a target that can at most list its keys. It is trusted to have what it was sent. */
final class ListingStrategy implements ReconcileStrategy {
  private final Outbox outbox;
  private final RowWriter writer;
  private final RowFeed feed;
  private final String shape;
  private final List<StoredRow> ghosts = new ArrayList<>();
  private DeliveryProgress restart;
  private long rowCount;

  ListingStrategy(Outbox outbox, RowWriter writer, RowFeed feed, String shape) {
    this.outbox = outbox;
    this.writer = writer;
    this.feed = feed;
    this.shape = shape;
    restart = feed.progress();
  }

  /** A mend also sends the removals again, as the target need not list any key. */
  @Override
  public long survey(StoredComposite table, boolean isMending) throws IOException {
    DeliveryProgress sent = feed.progress();
    if (isMending || !sent.shape().equals(shape) || feed.hasMissedRemovals(table)) {
      restart = new DeliveryProgress(shape, 0, isMending ? 0 : sent.removalsVersion());
      writer.list(
          page -> {
            rowCount += page.size();
            ghosts.addAll(outbox.removalsAmong(page.stream().map(RowVersion::key).toList()));
          });
    }
    return 0;
  }

  @Override
  public long rowCount() {
    return rowCount;
  }

  @Override
  public long catchUp(StoredComposite table) {
    StatementBatch.pages(ghosts).forEach(feed::send);
    ghosts.clear();
    feed.record(restart);
    return 0;
  }

  @Override
  public void beforeWindow(StoredComposite table, Runnable level) {
    if (feed.hasMissedRemovals(table)) {
      level.run();
    }
  }
}
