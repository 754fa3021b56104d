package dev.composite.connectors.kafka;

import static java.util.Objects.requireNonNull;

import dev.composite.config.plan.Plan;
import dev.composite.config.table.Status;
import dev.composite.config.table.TableLayout;
import dev.composite.config.value.Keys;
import dev.composite.connectors.kafka.BoundTopicOptions.BoundTopic;
import dev.composite.job.deliver.MappedRows;
import dev.composite.job.deliver.RowFeed;
import dev.composite.job.deliver.SinkContext;
import dev.composite.job.deliver.TargetSink;
import dev.composite.spi.Shards;
import dev.composite.store.StoredComposite;
import dev.composite.store.delivery.MessageKeys;
import dev.composite.store.delivery.Outbox;
import dev.composite.store.delivery.TargetLedger;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Delivers to a bound topic. It sends only what the store's books say that the topic lacks. */
final class TopicSink implements TargetSink {
  private static final Logger LOG = LoggerFactory.getLogger(TopicSink.class);

  private final SinkContext context;
  private final Plan plan;
  private final BoundTopic target;
  private final Outbox outbox;
  private final MessageKeys claimed;
  private final Leftovers leftovers;
  private final Shards shards;
  private final RowFeed feed;
  private final TopicWriter writer;
  private @Nullable RowMessages messages;
  private @Nullable MessageLayout messageLayout;
  private @Nullable List<String> columns;

  TopicSink(BoundTopic target, SinkContext context) {
    this.context = context;
    plan = context.plan();
    this.target = target;
    outbox = context.outbox();
    claimed = new MessageKeys(context.job(), target.label());
    leftovers = new Leftovers(claimed);
    shards = context.shards();
    feed = context.feed(shard -> requireNonNull(messages)::send);
    writer = new TopicWriter(context);
  }

  @Override
  public void probe() {
    writer.probe();
  }

  @Override
  public void deliver(StoredComposite table) {
    send(table);
    if (isOutgrown()) {
      send(table);
    }
  }

  @Override
  public boolean mend() {
    writer.trail().giveUp();
    return true;
  }

  @Override
  public void close() {
    writer.close();
  }

  private void send(StoredComposite table) {
    TableLayout layout = table.state().layout();
    Trail trail = writer.trail();
    if (layout.names().equals(columns) && !trail.isLost() && !isOutgrown()) {
      takeBackStrays(table);
    } else {
      start(
          table,
          new MessageLayout(
              target, new MappedRows(target.mapping(), layout), plan.output(), outbox));
    }
    feed.sendChangesInFewPages(table.version(), shards);
    RowMessages format = requireNonNull(messages);
    leftovers.drain(
        keys -> writer.logRefusedLeftovers(format.removeLeftovers(keys, table.version())));
    columns = layout.names();
    trail.save();
  }

  private boolean isOutgrown() {
    return messageLayout != null && messageLayout.isOutgrown();
  }

  /** Works out what the topic lacks, which may be everything. */
  private void start(StoredComposite table, MessageLayout layout) {
    RowMessages format =
        switch (target.format()) {
          case CHANGES -> new ChangeMessages(writer, layout, outbox);
          case UPSERT -> new UpsertMessages(writer, layout, claimed, leftovers, outbox);
        };
    messages = format;
    messageLayout = layout;
    columns = null;

    String place = writer.topicId() + " " + target.format() + " ";
    String shape = place + Keys.sha256(layout.shape() + target.mapping().columns());

    TargetLedger.Progress progress = feed.progress();
    boolean isKnown = progress.shape().startsWith(place);
    if (isKnown) {
      takeBackStrays(table);
    }
    if (!isKnown || progress.removalsVersion() < table.prunedVersion()) {
      LOG.info("{}: target {} is read through, and sent every row", plan.id(), target.label());
      claimed.releaseAll();
      readThrough(new TargetLedger.Progress(shape, 0, table.version()));
    } else if (writer.trail().isLost()) {
      LOG.warn("{}: target {} may lack rows, and is sent every row", plan.id(), target.label());
      readThrough(new TargetLedger.Progress(shape, 0, progress.removalsVersion()));
    } else if (!progress.shape().equals(shape)) {
      LOG.info("{}: target {} is sent every row, in a new shape", plan.id(), target.label());
      feed.record(new TargetLedger.Progress(shape, 0, progress.removalsVersion()));
    }
  }

  private void readThrough(TargetLedger.Progress fromNothing) {
    leftovers.find(writer.broker(), plan.id());
    if (feed.progress().shape().isEmpty()) {
      context.checkShrinking(leftovers.count(), outbox.checksum().rows());
    }
    feed.record(fromNothing);
    writer.trail().restart();
  }

  /** While the table is held or has failed, the messages may be newer than a restored store. */
  private void takeBackStrays(StoredComposite table) {
    if (table.state().status() != Status.UP_TO_DATE) {
      return;
    }
    long sentUpTo = feed.progress().rowsVersion();
    writer
        .trail()
        .checkStrays(strays -> requireNonNull(messages).correct(strays, sentUpTo, table.version()));
  }
}
