package dev.composite.job.deliver;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;

import dev.composite.config.plan.Plan;
import dev.composite.config.table.TableLayout;
import dev.composite.config.value.Json;
import dev.composite.flink.WorkQueue;
import dev.composite.spi.SharedTarget;
import dev.composite.spi.TargetLayout;
import dev.composite.spi.TargetRow;
import dev.composite.store.JobScope;
import dev.composite.store.StatementBatch;
import dev.composite.store.Store;
import dev.composite.store.delivery.Outbox;
import dev.composite.store.delivery.TargetLedger;
import dev.composite.store.rows.LatestRows;
import dev.composite.store.rows.StoredRow;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Iterator;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Writes the shares that one of a target's further subtasks takes, each from the store's log. It
 * connects only for those. It reports and records nothing, since the first subtask sends a share
 * that has failed here, and meets the cause itself.
 */
final class Helper {
  private static final Logger LOG = LoggerFactory.getLogger(Helper.class);

  /** A pooler that is full lets a connection wait, which every large window would pay for. */
  private static final Duration REST_AFTER_A_FAILURE = Duration.ofMinutes(10);

  private final Plan plan;
  private final SharedTarget target;
  private final String runId;
  private final Supplier<Store> connect;
  private final Clock clock;
  private Instant nextTry = Instant.MIN;

  /** One is for the pass's snapshot, and the other for the fence, which must see past that. */
  private @Nullable Store reader;

  private @Nullable Store books;
  private Share.@Nullable Invitation joined;
  private SharedTarget.@Nullable ShareWriter writer;

  Helper(Plan plan, SharedTarget target, String runId, Supplier<Store> connect, Clock clock) {
    this.plan = plan;
    this.target = target;
    this.runId = runId;
    this.connect = connect;
    this.clock = clock;
  }

  /** Returns when the queue is closed. */
  void serve(WorkQueue queue) {
    try {
      queue.serve(work -> String.valueOf(attempt(Json.read(work, Share.class))), this::disconnect);
    } finally {
      disconnect();
    }
  }

  private long attempt(Share share) {
    if (clock.instant().isBefore(nextTry)) {
      return Share.FAILED;
    }
    try {
      reader = requireNonNullElseGet(reader, connect);
      return new JobScope(reader, plan.id(), runId)
          .read((handle, table) -> write(new LatestRows(handle, table), share));
    } catch (RuntimeException failure) {
      // Its words are not logged, since a server's may quote a row.
      LOG.warn(
          "{} to {}: a share has failed with {}, and is left to the first subtask",
          plan.id(),
          target.label(),
          failure.getClass().getSimpleName());
      nextTry = clock.instant().plus(REST_AFTER_A_FAILURE);
      disconnect();
      return Share.FAILED;
    }
  }

  private long write(LatestRows latest, Share share) {
    TableLayout layout = latest.table().state().layout();
    Stream<StoredRow> changes =
        latest.changesIn(share.segments(), share.after(), share.keys()).orElse(null);
    if (changes == null || !layout.names().equals(share.invitation().columns())) {
      return Share.FAILED;
    }
    MappedRows rows = new MappedRows(target.mapping(), layout);
    SharedTarget.ShareWriter own = join(share.invitation(), rows, latest);
    Stream<StoredRow> live = changes.filter(row -> !row.isRemoved());
    long written = 0;
    for (Iterator<List<StoredRow>> pages = StatementBatch.pages(live); pages.hasNext(); ) {
      List<StoredRow> page = pages.next();
      List<TargetRow> mapped = page.stream().map(rows::toTarget).toList();
      if (Thread.currentThread().isInterrupted()
          || !page.stream().allMatch(rows::fits)
          || !Uncheck.apply(own::write, share.ticket(), mapped, share.isLoad())) {
        return Share.FAILED;
      }
      written += page.size();
    }
    LOG.info("{} to {}: wrote a share of {} rows", plan.id(), target.label(), written);
    return written;
  }

  private SharedTarget.ShareWriter join(
      Share.Invitation invitation, MappedRows rows, LatestRows latest) {
    if (writer == null || !invitation.equals(joined)) {
      closeWriter();
      books = requireNonNullElseGet(books, connect);
      TargetLedger ledger = new TargetLedger(new JobScope(books, plan.id(), runId), target.label());
      Outbox outbox = new Outbox(new JobScope(requireNonNull(reader), plan.id(), runId));
      SinkContext context =
          new SinkContext(plan, target, ledger, invitation.claim(), outbox, Helpers.NONE);
      TargetLayout layout = rows.layout(plan, latest::live);
      writer = Uncheck.apply(target::join, layout, invitation.ofTarget(), context);
      joined = invitation;
    }
    return writer;
  }

  private void closeWriter() {
    try (SharedTarget.ShareWriter closing = writer) {
      writer = null;
    }
  }

  private void disconnect() {
    try (Store first = reader;
        Store second = books) {
      reader = null;
      books = null;
      closeWriter();
    }
  }
}
