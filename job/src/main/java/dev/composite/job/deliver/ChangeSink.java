package dev.composite.job.deliver;

import static java.util.Objects.requireNonNull;

import dev.composite.config.value.Keys;
import dev.composite.spi.ChangeTarget;
import dev.composite.spi.Shards;
import dev.composite.store.Batch;
import dev.composite.store.SpareConnections;
import dev.composite.store.StoredComposite;
import dev.composite.store.delivery.Outbox;
import dev.composite.store.delivery.TargetLedger;
import dev.composite.store.rows.StoredRow;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Sends a {@link ChangeTarget} each window's changes, or every row when its columns are new. */
final class ChangeSink implements TargetSink {

  private record Open(ChangeTarget.Writer writer, MappedRows rows) {}

  private final SinkContext context;
  private final ChangeTarget target;
  private final Outbox outbox;
  private final Shards shards;
  private final RowFeed feed;
  private final SpareConnections<ChangeTarget.Writer> spares =
      new SpareConnections<>(this::openSpare, ChangeTarget.Writer::close);
  private @Nullable Open open;

  ChangeSink(ChangeTarget target, SinkContext context) {
    this.context = context;
    this.target = target;
    outbox = context.outbox();
    shards = context.shards();
    feed = context.feed(this::sender);
  }

  @Override
  public void deliver(StoredComposite table) throws IOException {
    spares.closeIdle();
    MappedRows rows = new MappedRows(target.mapping(), table.state().layout());
    if (open == null || !open.rows().shape().equals(rows.shape())) {
      close();
      open = new Open(target.open(rows.columns()), rows);
    }
    String shape = Keys.sha256(rows.shape());
    TargetLedger.Progress progress = feed.progress();
    if (!progress.shape().equals(shape) || progress.removalsVersion() < table.prunedVersion()) {
      removeGhosts(open.writer(), table.version());
      feed.record(new TargetLedger.Progress(shape, 0, progress.removalsVersion()));
    }
    feed.sendChanges(table.version(), shards);
  }

  @Override
  public void close() {
    spares.closeAll();
    if (open != null) {
      open.writer().close();
    }
    open = null;
  }

  private void removeGhosts(ChangeTarget.Writer writer, long version) throws IOException {
    List<StoredRow> ghosts = new ArrayList<>();
    long held = 0;
    try (Stream<String> keys = writer.keys()) {
      Iterator<String> rest = keys.iterator();
      while (rest.hasNext()) {
        List<String> page = new ArrayList<>();
        while (rest.hasNext() && page.size() < Batch.SIZE) {
          page.add(rest.next());
        }
        held += page.size();
        page.removeAll(outbox.find(page).keySet());
        page.forEach(key -> ghosts.add(StoredRow.ghost(key, version)));
      }
    }
    if (!ghosts.isEmpty() && feed.progress().shape().isEmpty()) {
      context.checkShrinking(held, outbox.checksum().rows());
    }
    Batch.pages(ghosts).forEach(feed::send);
  }

  private ChangeTarget.Writer openSpare() {
    try {
      return target.open(requireNonNull(open).rows().columns());
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  private RowFeed.Sender sender(int shard) {
    ChangeTarget.Writer writer = shard == 0 ? requireNonNull(open).writer() : spares.of(shard);
    return page -> write(writer, page);
  }

  private Map<String, String> write(ChangeTarget.Writer writer, List<StoredRow> page) {
    outbox.checkFence();
    MappedRows rows = requireNonNull(open).rows();
    Map<String, String> refused = new HashMap<>();
    try {
      refused.putAll(
          writer.write(page.stream().flatMap(row -> rows.toSend(row, refused)).toList()));
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
    return refused;
  }
}
