package dev.composite.job.deliver;

import dev.composite.spi.RowVersion;
import dev.composite.store.StatementBatch;
import dev.composite.store.StoredComposite;
import dev.composite.store.delivery.Outbox;
import dev.composite.store.delivery.TargetLedger.DeliveryProgress;
import java.io.IOException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.LongAdder;

/** For a target that can at most list its keys. It is trusted to have what it was sent. */
record ListingStrategy(RowFeed feed, Outbox outbox, String shape) implements ReconcileStrategy {
  /** A mend also sends the removals again, as the target need not list any key. */
  @Override
  public long level(StoredComposite table, boolean isMending) throws IOException {
    DeliveryProgress sent = feed.progress();
    if (isMending || !sent.shape().equals(shape) || feed.hasMissedRemovals(table)) {
      removeGhosts();
      feed.record(new DeliveryProgress(shape, 0, isMending ? 0 : sent.removalsVersion()));
    }
    return 0;
  }

  @Override
  public void beforeWindow(StoredComposite table, Runnable reopen) {
    if (feed.hasMissedRemovals(table)) {
      reopen.run();
    }
  }

  /** A key that has a tombstone is left to the window, and its removal has passed the gate. */
  private void removeGhosts() throws IOException {
    LongAdder held = new LongAdder();
    Set<String> unknown = new LinkedHashSet<>();
    feed.writer()
        .list(
            page -> {
              List<String> keys = page.stream().map(RowVersion::key).toList();
              held.add(keys.size());
              unknown.addAll(keys);
              outbox.find(keys).keySet().forEach(unknown::remove);
            });
    if (!unknown.isEmpty()) {
      feed.checkShrinking(held::sum);
    }
    for (List<String> page : StatementBatch.pages(List.copyOf(unknown))) {
      feed.send(outbox.removalsAmong(page), PageListener.NONE);
    }
  }
}
