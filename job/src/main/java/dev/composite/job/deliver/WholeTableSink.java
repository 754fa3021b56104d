package dev.composite.job.deliver;

import dev.composite.config.table.Status;
import dev.composite.config.value.Keys;
import dev.composite.spi.CellTarget;
import dev.composite.spi.TargetRow;
import dev.composite.spi.WholeTableTarget;
import dev.composite.store.StatementBatch;
import dev.composite.store.StoredComposite;
import dev.composite.store.delivery.TargetFindings;
import dev.composite.store.delivery.TargetLedger;
import dev.composite.store.delivery.TargetLedger.DeliveryProgress;
import dev.composite.store.rows.StoredRow;
import java.io.IOException;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Sends a {@link WholeTableTarget} the table when its rows or its columns have changed, or it has
 * refused some. A cell that has failed reaches it neither as a value nor as a clearing.
 */
final class WholeTableSink implements TargetSink {
  private static final Logger LOG = LoggerFactory.getLogger(WholeTableSink.class);
  private static final String NOTHING_IS_SENT = ". Nothing is sent until that is mended";

  private final WholeTableTarget target;
  private final SinkContext context;
  private final Pace pace;
  private long revisionLearned = -1;

  /** The gaps for which the last delivery has kept something back. They close without a version. */
  private @Nullable Gaps awaited;

  WholeTableSink(WholeTableTarget target, SinkContext context, Pace pace) {
    this.target = target;
    this.context = context;
    this.pace = pace;
  }

  /** While the table is kept back, the version of the removals stays at the last that was sent. */
  @Override
  public void deliver(StoredComposite table) throws IOException {
    TargetLedger ledger = context.ledger();
    DeliveryProgress sent = ledger.progress();
    MappedRows rows = new MappedRows(target.mapping(), table.state().layout());
    // No review has seen a table that was empty from the start, so it replaces nothing.
    boolean staysAway = table.rows() == 0 && sent.shape().isEmpty();
    String shape = staysAway ? "" : Keys.sha256(rows.shape());
    boolean isLevel = sent.removalsVersion() == sent.rowsVersion();
    if (!staysAway && isDue(table, sent, shape)) {
      if (!pace.maySend()) {
        return;
      }
      isLevel = offer(table, rows, sent);
    }
    DeliveryProgress reached =
        new DeliveryProgress(
            shape, table.version(), isLevel ? table.version() : sent.removalsVersion());
    if (!reached.equals(sent)) {
      ledger.record(reached);
    }
    // While rows are held, the errors are those of rows that the target has not seen.
    if (table.revision() != revisionLearned
        && table.state().status() == Status.UP_TO_DATE
        && isLevel
        && !ledger.findings().hasRefusals()) {
      Gaps.learn(context);
      revisionLearned = table.revision();
    }
  }

  private boolean isDue(StoredComposite table, DeliveryProgress sent, String shape) {
    return !shape.equals(sent.shape())
        || sent.rowsVersion() < table.prunedVersion()
        || context.outbox().hasChangesAfter(sent.rowsVersion())
        || (pace.mayRepeat() && !table.loading() && context.ledger().findings().hasRefusals())
        || (awaited != null && pace.maySend() && !awaited.equals(Gaps.of(context)));
  }

  /** Sends what is safe, and lists the rest. Returns whether the table was sent at all. */
  private boolean offer(StoredComposite table, MappedRows rows, DeliveryProgress sent)
      throws IOException {
    Instant began = context.clock().instant();
    context.checkFence();
    Gaps gaps = Gaps.of(context);
    FailedRows failed = FailedRows.of(context, rows);
    boolean replacesAll = !(target instanceof CellTarget);
    Optional<String> gap =
        gaps.ofValues().or(() -> gaps.ofRows().filter(why -> replacesAll && removes(table, sent)));
    boolean isSafe =
        gap.isEmpty()
            && failed.upsettingTotals().isEmpty()
            && (!replacesAll || failed.reasons().isEmpty());
    Map<String, String> refused = new HashMap<>(failed.reasons());
    awaited = gap.isPresent() ? gaps : null;
    if (isSafe) {
      send(table, rows, failed, gaps, refused);
    } else {
      refused.replaceAll((key, reason) -> reason + NOTHING_IS_SENT);
      gap.ifPresent(why -> refused.put(WholeTableTarget.THE_IMPORT, why + NOTHING_IS_SENT));
      LOG.info(
          "{}: version {} is kept back for an error", context.ledger().name(), table.version());
    }
    pace.sent(began, !refused.isEmpty());
    list(refused);
    return isSafe;
  }

  private boolean removes(StoredComposite table, DeliveryProgress sent) {
    return sent.removalsVersion() > 0
        && (sent.removalsVersion() < table.prunedVersion()
            || context.outbox().hasRemovalsAfter(sent.removalsVersion()));
  }

  private void send(
      StoredComposite table,
      MappedRows rows,
      FailedRows failed,
      Gaps gaps,
      Map<String, String> refused)
      throws IOException {
    StoredMemory memory = new StoredMemory(context);
    if (target instanceof CellTarget cells && !failed.values().isEmpty()) {
      List<Optional<String>> places =
          failed.values().stream().map(cells.places(rows.columns())).toList();
      memory.claim(places.stream().flatMap(Optional::stream).toList());
      if (places.contains(Optional.<String>empty())) {
        memory.keepAll();
      }
    }
    gaps.ofRows().ifPresent(why -> memory.keepAll());
    try (Stream<StoredRow> stored = context.outbox().all()) {
      Stream<TargetRow> fitting =
          stored
              .filter(row -> !failed.reasons().containsKey(row.key()))
              .filter(row -> rows.fits(row, refused))
              .map(rows::toTarget);
      refused.putAll(target.replace(rows.columns(), table.version(), fitting, memory));
    }
    if (memory.hasSpared() && gaps.ofRows().isPresent()) {
      awaited = gaps;
      refused.putIfAbsent(
          WholeTableTarget.THE_IMPORT,
          gaps.ofRows().get() + ". Nothing is cleared until that is mended");
    }
    LOG.info(
        "{}: sent version {} of {} rows, with {} refusals",
        context.ledger().name(),
        table.version(),
        table.rows(),
        refused.size());
  }

  /** In this order, a crash leaves too many listed, and so the table is sent again. */
  private void list(Map<String, String> refused) {
    TargetFindings findings = context.ledger().findings();
    findings.settle(List.of(), context.redact(refused));
    List<String> taken =
        findings.refusedKeys().stream().filter(key -> !refused.containsKey(key)).toList();
    StatementBatch.pages(taken).forEach(page -> findings.settle(page, Map.of()));
  }
}
