package dev.composite.store.publish;

import static java.util.Objects.requireNonNull;

import dev.composite.config.gate.Baseline;
import dev.composite.config.gate.Breach;
import dev.composite.config.gate.Counts;
import dev.composite.config.gate.Thresholds;
import dev.composite.config.table.Finding;
import dev.composite.config.table.Status;
import dev.composite.config.table.TableRow;
import dev.composite.config.table.TableState;
import dev.composite.config.value.Json;
import dev.composite.spi.Shards;
import dev.composite.store.Store;
import dev.composite.store.StoredComposite;
import dev.composite.store.activity.Activity;
import dev.composite.store.activity.History;
import dev.composite.store.delivery.TargetLedger;
import dev.composite.store.rows.Changes;
import dev.composite.store.rows.FindingWriter;
import dev.composite.store.rows.RowMerger;
import dev.composite.store.rows.StagedChanges;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** The transaction that publishes one window. */
record Commit(
    Store store,
    Shards shards,
    Handle handle,
    StoredComposite before,
    Publisher.Window window,
    Instant now) {

  /** Returns what it has done to the rows. */
  Changes apply(
      StagedChanges<TableRow> rows,
      StagedChanges<Finding> findings,
      Map<String, Optional<TableRow>> sampled,
      Instant lastReleased) {
    Hold gate = new Hold(handle, before, window);
    Optional<Breach.Fanout> approval = gate.usedFanoutApproval();
    Optional<Breach> hold = gate.settle(rows, sampled, now);
    boolean releasesRows = window.releasesRows() && hold.isEmpty();
    TableState state = releasesRows ? window.state() : whileHeld(hold, approval.isPresent());
    Baseline.ApprovedRatio approvedRatio = approvedRatio(approval, state.thresholds());
    StoredComposite.Run run = before.run();
    boolean wroteFindings = window.releasesFindings() && write(findings);
    boolean isBuild = releasesRows && !run.rowsLevelled();
    // From the clock, so that versions go on rising in a target after the store is lost or
    // restored.
    long nextVersion = Math.max(before.version() + 1, now.toEpochMilli());
    RowMerger merger = new RowMerger(store, handle, before, state.layout(), nextVersion, now);
    if (releasesRows) {
      rows.drain(handle, window.cut(), isBuild, changed -> merger.merge(changed, shards));
    }
    Changes changes = merger.changes();
    boolean newVersion =
        isBuild || merger.hasNews() || !state.layout().equals(before.state().layout());
    long version = newVersion ? nextVersion : before.version();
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
        UPDATE composites SET state = ?, version = ?, row_count = ?, last_cut = ?, rows_levelled = ?,
            findings_levelled = ?, loading = ?, released_at = ?, revision = revision + 1
        WHERE table_id = ?
        """,
        Json.write(state),
        version,
        rowCount,
        window.cut(),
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
    Retention.prune(handle, before.tableId(), now);
    return changes;
  }

  /** Returns whether there were any. */
  private boolean write(StagedChanges<Finding> findings) {
    AtomicBoolean wroteAny = new AtomicBoolean();
    findings.drain(
        handle,
        window.cut(),
        !before.run().findingsLevelled(),
        batch -> {
          FindingWriter.write(handle, before.tableId(), batch, now);
          wroteAny.set(true);
        });
    return wroteAny.get();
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
