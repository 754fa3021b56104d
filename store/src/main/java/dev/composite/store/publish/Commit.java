package dev.composite.store.publish;

import static java.util.Objects.requireNonNull;

import dev.composite.config.gate.Baseline;
import dev.composite.config.gate.Breach;
import dev.composite.config.gate.Counts;
import dev.composite.config.gate.Thresholds;
import dev.composite.config.table.Status;
import dev.composite.config.table.TableState;
import dev.composite.config.value.Json;
import dev.composite.store.StatementBatch;
import dev.composite.store.Store;
import dev.composite.store.StoredComposite;
import dev.composite.store.activity.Activity;
import dev.composite.store.activity.History;
import dev.composite.store.delivery.TargetLedger;
import dev.composite.store.log.EntryFormat;
import dev.composite.store.log.KeyRange;
import dev.composite.store.log.LogEntry;
import dev.composite.store.log.SealedSegment;
import dev.composite.store.log.SegmentLog;
import dev.composite.store.log.StoredSegment;
import dev.composite.store.rows.Changes;
import dev.composite.store.rows.FindingEntry;
import dev.composite.store.rows.FindingWriter;
import dev.composite.store.rows.Fold;
import dev.composite.store.rows.RowEntry;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/**
 * The transaction that ends one window. It names the segments that have arrived, and makes a
 * version of all that are held if the window is released. Usually it reads and writes no row.
 */
record Commit(
    Store store,
    String id,
    Handle handle,
    StoredComposite before,
    Publisher.Window window,
    Instant now) {
  /** So few entries are folded at once, and a table with little to do is never behind its log. */
  private static final int FOLDED_AT_ONCE = StatementBatch.SIZE;

  /** Returns what it has done to the rows. */
  Changes apply(List<SealedSegment> arrived, Instant lastReleased) {
    HeldRows rows =
        new HeldRows(handle, before, window.state().layout(), among(arrived, RowEntry.FORMAT));
    boolean wroteFindings = settleFindings(among(arrived, FindingEntry.FORMAT));
    String sql = "UPDATE composites SET last_cut = ? WHERE table_id = ?";
    handle.execute(sql, window.cut(), before.tableId());
    if (window.state().status() == Status.BUILDING) {
      rows.keep();
      return Changes.NONE;
    }
    return rule(rows, wroteFindings, lastReleased);
  }

  private Changes rule(HeldRows rows, boolean wroteFindings, Instant lastReleased) {
    Hold gate = new Hold(handle, before, window, rows);
    Optional<Breach.Fanout> approval = gate.usedFanoutApproval();
    Optional<Breach> hold = gate.settle(now);
    boolean releasesRows = window.releasesRows() && hold.isEmpty();
    TableState state = releasesRows ? window.state() : whileHeld(hold, approval.isPresent());
    Baseline.ApprovedRatio approvedRatio = approvedRatio(approval, state.thresholds());
    StoredComposite.Run run = before.run();
    boolean isBuild = releasesRows && !run.rowsLevelled();
    if (!releasesRows) {
      rows.keep();
    }
    List<StoredSegment> released = releasesRows ? rows.settle() : List.of();
    Changes changes = Changes.of(outcome -> StoredSegment.countAmong(released, outcome));
    long unseen = StoredSegment.countAmong(released, LogEntry.Outcome.UNSEEN);
    boolean newVersion =
        isBuild
            || StoredSegment.entriesOf(released) > unseen
            || !state.layout().equals(before.state().layout());
    // From the clock, so that versions go on rising in a target after the store is lost or
    // restored.
    long version =
        newVersion ? Math.max(before.version() + 1, now.toEpochMilli()) : before.version();
    long rowCount = before.rows() + changes.inserted() - changes.removed();

    History history = new History(handle, before.tableId());
    history.auditFields(before.state().auditedFields(), state.auditedFields(), version, now);
    History.Figures last = history.lastFigures();
    History.Figures figures = figures(last, wroteFindings, approvedRatio);
    if (newVersion || state.status() != before.state().status() || !figures.listsAsMany(last)) {
      History.HistoryKind published =
          isBuild ? History.HistoryKind.BUILD : History.HistoryKind.WINDOW;
      history.add(
          new History.HistoryEntry(
              now,
              newVersion ? published : History.HistoryKind.STATUS,
              state.status(),
              version,
              rowCount,
              changes,
              figures,
              ""));
    }
    if (newVersion) {
      TargetLedger.fallBehind(handle, before.tableId());
    }
    handle.execute(
        """
        UPDATE composites SET state = ?, version = ?, row_count = ?, awaited_version = ?,
            rows_levelled = ?, findings_levelled = ?, loading = ?, released_at = ?,
            revision = revision + 1
        WHERE table_id = ?
        """,
        Json.write(state),
        version,
        rowCount,
        isBuild || before.loading() || before.state().status() != Status.UP_TO_DATE
            ? version
            : before.fold().awaited(),
        run.rowsLevelled() || releasesRows,
        run.findingsLevelled() || window.releasesFindings(),
        before.loading() && !window.endsLoading(),
        (releasesRows ? now : lastReleased).toEpochMilli(),
        before.tableId());
    if (isBuild) {
      String sql = "UPDATE composites SET published_plan = plan_fingerprint WHERE table_id = ?";
      handle.execute(sql, before.tableId());
    }
    if (!Objects.equals(approvedRatio, before.approvedRatio())) {
      handle.execute(
          "UPDATE composites SET approved_ratio = ? WHERE table_id = ?",
          approvedRatio == null ? null : Json.write(approvedRatio),
          before.tableId());
    }
    if (newVersion || !released.isEmpty()) {
      rows.publish(version, now);
      if (!newVersion || foldsAtOnce(released, state)) {
        new Fold(store, id).apply(handle, before.tableId());
      }
    }
    return changes;
  }

  /** The folded rows are read by the latest columns, so they must change with those. */
  private boolean foldsAtOnce(List<StoredSegment> released, TableState state) {
    boolean isLevel = before.fold().version() == before.version();
    return (isLevel && StoredSegment.entriesOf(released) <= FOLDED_AT_ONCE)
        || (before.version() > 0 && !state.layout().equals(before.state().layout()));
  }

  private static List<SealedSegment> among(List<SealedSegment> arrived, EntryFormat<?> format) {
    return arrived.stream().filter(segment -> segment.channel().equals(format.channel())).toList();
  }

  /** Writes the findings if they are released, and returns whether any may have changed. */
  private boolean settleFindings(List<SealedSegment> arrived) {
    SegmentLog<FindingEntry> log = new SegmentLog<>(handle, before.tableId(), FindingEntry.FORMAT);
    log.hold(arrived);
    List<StoredSegment> held = log.held();
    if (!window.releasesFindings()) {
      log.compact(held, entry -> true);
      return false;
    }
    boolean replaces = !before.run().findingsLevelled();
    boolean clearedAny = replaces && FindingWriter.clearAll(handle, before.tableId());
    Stream<FindingEntry> net =
        log.net(held, KeyRange.ALL).filter(entry -> !replaces || entry.finding() != null);
    StatementBatch.pages(net)
        .forEachRemaining(page -> FindingWriter.write(handle, before.tableId(), page, now));
    log.drop(held);
    return clearedAny || !held.isEmpty();
  }

  /** The published rows keep their columns and their counts. */
  private TableState whileHeld(Optional<Breach> hold, boolean usesApproval) {
    TableState decided = window.state();
    TableState published = before.state();
    Status status =
        decided.status() == Status.FAILED
            ? Status.FAILED
            : hold.map(Status::pending).orElse(decided.status());
    Counts counts = published.counts();
    if (usesApproval && counts != null) {
      counts = counts.allowing(requireNonNull(decided.counts()));
    }
    return new TableState(
        status,
        published.layout(),
        decided.findings(),
        published.auditedFields(),
        counts,
        decided.thresholds() == null ? published.thresholds() : decided.thresholds(),
        decided.truncated(),
        decided.assumptions(),
        window.releasesFindings() ? decided.matchSides() : published.matchSides());
  }

  /** Findings are counted only if they may have changed, as there can be millions. */
  private History.Figures figures(
      History.Figures last, boolean wroteFindings, Baseline.@Nullable ApprovedRatio approved) {
    TableState decided = window.state();
    History.Figures listed =
        wroteFindings || !decided.findings().equals(before.state().findings())
            ? last.counting(handle, before.tableId(), decided)
            : last;
    Optional<Activity.FanoutRatio> fanout = Activity.FanoutRatio.of(approved, decided);
    return new History.Figures(
        listed.unmatchedKeys(),
        listed.errors(),
        fanout.map(Activity.FanoutRatio::ratio).orElse(last.fanoutRatio()),
        fanout.map(Activity.FanoutRatio::threshold).orElse(last.fanoutThreshold()));
  }

  /** An approved ratio counts from the window that uses it, until the join is redefined. */
  private Baseline.@Nullable ApprovedRatio approvedRatio(
      Optional<Breach.Fanout> approval, @Nullable Thresholds thresholds) {
    return approval
        .flatMap(Baseline.ApprovedRatio::of)
        .or(() -> Optional.ofNullable(before.approvedRatio()))
        .filter(ratio -> thresholds == null || ratio.join().equals(thresholds.join()))
        .orElse(null);
  }
}
