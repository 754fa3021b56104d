package dev.composite.store.publish;

import static java.util.Objects.requireNonNull;

import dev.composite.config.gate.Baseline;
import dev.composite.config.gate.Breach;
import dev.composite.config.gate.Counts;
import dev.composite.config.gate.Thresholds;
import dev.composite.config.plan.Edition;
import dev.composite.config.table.Status;
import dev.composite.config.table.TableState;
import dev.composite.config.value.Json;
import dev.composite.store.Editions;
import dev.composite.store.StatementBatch;
import dev.composite.store.Store;
import dev.composite.store.StoredComposite;
import dev.composite.store.activity.Activity;
import dev.composite.store.activity.History;
import dev.composite.store.log.Changes;
import dev.composite.store.log.EntryFormat;
import dev.composite.store.log.KeyRange;
import dev.composite.store.log.LogEntry;
import dev.composite.store.log.SealedSegment;
import dev.composite.store.log.SegmentLog;
import dev.composite.store.log.StoredSegment;
import dev.composite.store.reviews.BreachSentences;
import dev.composite.store.reviews.Review;
import dev.composite.store.rows.FindingEntry;
import dev.composite.store.rows.FindingWriter;
import dev.composite.store.rows.Fold;
import dev.composite.store.rows.RowEntry;
import dev.composite.store.versions.KeptVersions;
import dev.composite.store.versions.Version;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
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
    HeldRows rows = hold(before, arrived);
    boolean wroteFindings = settleFindings(among(arrived, FindingEntry.FORMAT));
    if (window.state().status() == Status.BUILDING) {
      rows.keep();
      return Changes.NONE;
    }
    Hold gate = new Hold(handle, before, before, window, rows, now);
    Optional<Breach> hold = gate.find();
    boolean releasesRows = window.releasesRows() && hold.isEmpty();
    TableState state =
        releasesRows ? window.state() : whileHeld(hold, gate.usedFanoutApproval().isPresent());
    Baseline.ApprovedRatio approvedRatio =
        approvedRatio(gate.usedFanoutApproval(), state.thresholds());
    History history = new History(handle, before.tableId());
    History.Figures figures = figures(history.lastFigures(), wroteFindings, approvedRatio);
    recordApproval(approvedRatio);
    recordProgress(state, releasesRows ? now : lastReleased);
    if (releasesRows) {
      boolean turns = state.status() != before.state().status();
      String note = (approvalNote(gate) + " " + (turns ? causeOf(state, hold) : "")).strip();
      gate.release();
      return release(rows, gate, note, figures);
    }
    rows.keep();
    noteStatus(state, figures, causeOf(state, hold));
    return Changes.NONE;
  }

  /**
   * For a successor, which only ever holds its rows. Returns whether it is to take a table over:
   * once nothing holds them, or the table's own job is held and so publishes nothing either.
   */
  boolean applyBeside(
      Supplier<StoredComposite> lockTable, List<SealedSegment> arrived, boolean looksAgain) {
    hold(before, arrived).keep();
    settleFindings(among(arrived, FindingEntry.FORMAT));
    if (window.state().status() == Status.BUILDING || !looksAgain) {
      return false;
    }
    StoredComposite table = lockTable.get();
    boolean isReady = window.releasesRows() || window.outcome().fanout() != null;
    if (isReady && table.state().status().isHeld()) {
      return true;
    }
    Hold gate = new Hold(handle, table, before, window, hold(table, List.of()), now);
    Optional<Breach> hold = gate.find();
    if (isReady && hold.isEmpty()) {
      return true;
    }
    recordProgress(whileHeld(hold, false), now);
    handle.execute(
        "UPDATE composites SET revision = revision + 1 WHERE table_id = ?", table.tableId());
    return false;
  }

  private HeldRows hold(StoredComposite table, List<SealedSegment> arrived) {
    handle.execute(
        "UPDATE composites SET last_cut = ? WHERE table_id = ?", window.cut(), before.tableId());
    return new HeldRows(
        handle, table, before, window.state().layout(), among(arrived, RowEntry.FORMAT));
  }

  private Changes release(HeldRows rows, Hold gate, String note, History.Figures figures) {
    TableState state = window.state();
    List<StoredSegment> released = rows.settle();
    boolean isBuild = !before.run().rowsLevelled();
    boolean changesRows =
        before.version() == 0
            || !state.layout().equals(before.state().layout())
            || StoredSegment.entriesOf(released)
                > StoredSegment.countAmong(released, LogEntry.Outcome.UNSEEN);
    boolean isNewVersion = isBuild || changesRows;
    long version = isNewVersion ? new KeptVersions(handle, before).next(now) : before.version();
    Changes changes = Changes.among(released);
    new Editions(handle, before.tableId()).publish(isNewVersion ? version : version + 1, now);
    new History(handle, before.tableId())
        .auditFields(before.state().auditedFields(), state.auditedFields(), version, now);
    VersionRecord versionRecord = new VersionRecord(handle, before);
    boolean folds = isNewVersion ? foldsAtOnce(released, state) : !released.isEmpty();
    if (folds) {
      // First, as a fold that is under way ends by writing to the last version's record.
      Fold.lock(handle, before.tableId());
    }
    if (isNewVersion) {
      boolean isAwaited =
          isBuild || before.loading() || before.state().status() != Status.UP_TO_DATE;
      versionRecord.add(
          describe(version, changes, gate, note),
          isBuild ? History.HistoryKind.BUILD : History.HistoryKind.WINDOW,
          state,
          figures,
          isAwaited);
    } else {
      noteStatus(state, figures, causeOf(state, Optional.empty()));
    }
    versionRecord.stop(id, changesRows ? version : before.changedVersion(), state.stems());
    if (isBuild) {
      handle.execute(
          "UPDATE composites SET rows_levelled = TRUE, published_plan = plan_fingerprint WHERE"
              + " table_id = ?",
          before.tableId());
    }
    if (isNewVersion || !released.isEmpty()) {
      rows.publish(version, now);
    }
    if (folds) {
      new Fold(store, id).apply(handle, before.tableId());
    }
    return changes;
  }

  private static String approvalNote(Hold gate) {
    String since =
        gate.hasMovedSinceApproval() ? " The sources have changed since it was shown." : "";
    return gate.usedApproval()
        .map(
            review ->
                "Review %s was approved by %s.%s"
                    .formatted(review.number(), requireNonNull(review.decision()).by(), since))
        .orElse("");
  }

  private Version describe(long number, Changes changes, Hold gate, String note) {
    Optional<Review> approval = gate.usedApproval();
    String approver = approval.map(review -> requireNonNull(review.decision()).by()).orElse("");
    long rows = before.rows() + changes.inserted() - changes.removed();
    if (gate.isOfAnEdit()) {
      String editor =
          new Editions(handle, before.tableId()).published().map(Edition::author).orElse("");
      return new Version(number, now, Version.VersionCause.EDIT, editor, note, rows, changes);
    }
    return new Version(
        number,
        now,
        approval.isPresent() ? Version.VersionCause.APPROVAL : Version.VersionCause.SOURCES,
        approver,
        note,
        rows,
        changes);
  }

  /** Why the table has failed or is held, or nothing. */
  private static String causeOf(TableState state, Optional<Breach> hold) {
    return state.findings().stream()
        .filter(finding -> finding.code().failsTheTable())
        .findFirst()
        .map(History::causeOf)
        .or(() -> hold.map(breach -> String.join(" ", BreachSentences.explain(breach))))
        .orElse("");
  }

  private void noteStatus(TableState state, History.Figures figures, String cause) {
    History history = new History(handle, before.tableId());
    if (state.status() != before.state().status() || !figures.listsAsMany(history.lastFigures())) {
      history.add(
          new History.HistoryEntry(
              now,
              History.HistoryKind.STATUS,
              state.status(),
              before.version(),
              before.rows(),
              Changes.NONE,
              figures,
              cause));
    }
  }

  /** Whoever waits for a job to catch up, or for a review to end, also waits to see its rows. */
  private void recordProgress(TableState state, Instant releasedAt) {
    boolean isAwaited = before.loading() || before.state().status() != Status.UP_TO_DATE;
    handle.execute(
        """
        UPDATE composites SET state = ?, awaited_version = ?, loading = ?, released_at = ?,
          revision = revision + 1
        WHERE table_id = ?
        """,
        Json.write(state),
        isAwaited ? before.version() : before.fold().awaited(),
        before.loading() && !window.endsLoading(),
        releasedAt.toEpochMilli(),
        before.tableId());
  }

  private void recordApproval(Baseline.@Nullable ApprovedRatio ratio) {
    if (!Objects.equals(ratio, before.approvedRatio())) {
      handle.execute(
          "UPDATE composites SET approved_ratio = ? WHERE table_id = ?",
          ratio == null ? null : Json.write(ratio),
          before.tableId());
    }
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
    FindingWriter.write(handle, before.tableId(), net, now);
    log.drop(held);
    if (replaces) {
      handle.execute(
          "UPDATE composites SET findings_levelled = TRUE WHERE table_id = ?", before.tableId());
    }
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
        window.releasesFindings() ? decided.matchSides() : published.matchSides(),
        published.stems());
  }

  /** Findings are counted only if they may have changed, as there can be millions. */
  private History.Figures figures(
      History.Figures last, boolean wroteFindings, Baseline.@Nullable ApprovedRatio approved) {
    TableState decided = window.state();
    History.Figures listed =
        wroteFindings
                || !before.run().rowsLevelled()
                || !decided.findings().equals(before.state().findings())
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
