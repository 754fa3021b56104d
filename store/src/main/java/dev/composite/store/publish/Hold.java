package dev.composite.store.publish;

import static java.util.Objects.requireNonNull;

import dev.composite.config.gate.Breach;
import dev.composite.config.gate.RemovalCheck;
import dev.composite.config.table.TableRow;
import dev.composite.config.table.TableState;
import dev.composite.store.StatementBatch;
import dev.composite.store.StoredComposite;
import dev.composite.store.reviews.RemovalChecks;
import dev.composite.store.reviews.Review;
import dev.composite.store.reviews.ReviewLog;
import dev.composite.store.reviews.ReviewedRows;
import dev.composite.store.rows.RowComparison;
import dev.composite.store.rows.SampleChange;
import dev.composite.store.rows.StagedChanges;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jdbi.v3.core.Handle;

/**
 * Settles, within a window's commit, whether its rows wait for a person. Fan-out has been decided
 * by the monitor. Shrinking and removals are checked here, since only the store knows which rows
 * are published; the rows of such a window stay staged.
 */
record Hold(Handle handle, StoredComposite before, Publisher.Window window) {
  private static final int SAMPLES = 10;

  /**
   * Opens, updates or ends the table's review, and returns what holds the rows.
   *
   * @param sampled some of the rows that the gate holds; an empty {@code Optional} is a removal
   */
  Optional<Breach> settle(
      StagedChanges<TableRow> rows, Map<String, Optional<TableRow>> sampled, Instant now) {
    Breach fanout = window.outcome().fanout();
    if (fanout != null) {
      reviews().hold(fanout, changesAmong(sampled), now);
      return Optional.of(fanout);
    }
    if (!window.releasesRows()) {
      return Optional.empty();
    }
    Breach.Removal removal = removal(rows).orElse(null);
    if (removal == null) {
      reviews().release(window.outcome().allowed(), now);
      return Optional.empty();
    }
    return settleRemoval(removal, rows, now);
  }

  /** What was approved, if the monitor has let this window through for that. */
  Optional<Breach.Fanout> usedFanoutApproval() {
    return (window.releasesRows() ? reviews().open() : Optional.<Review>empty())
        .filter(open -> open.is(Review.Ruling.APPROVED))
        .map(Review::baseline)
        .filter(Breach.Fanout.class::isInstance)
        .map(Breach.Fanout.class::cast);
  }

  private Optional<Breach> settleRemoval(
      Breach.Removal found, StagedChanges<TableRow> rows, Instant now) {
    ReviewedRows reviewed = new ReviewedRows(handle, before.tableId());
    StagedChanges.KeyQuery going = rows.removalKeys(window.cut(), isBuild());
    reviews().open().ifPresent(open -> adoptIfUnrecorded(open, found, reviewed, going));
    Review open = reviews().open().orElse(null);
    long foreseen = open == null ? 0 : reviewed.countAmong(going);
    Breach removal = found.withUnforeseen(found.removed() - foreseen);
    if (open != null && open.is(Review.Ruling.APPROVED) && removal.staysWithin(open.baseline())) {
      reviews().release(removal, now);
      return Optional.empty();
    }
    if (reviews().hold(removal, samplesOf(rows), now)) {
      reviewed.replace(going);
    } else if (foreseen < reviewed.count()) {
      reviewed.retain(going);
    }
    return Optional.of(removal);
  }

  /** A review from an earlier format of the store has only its count to go by. */
  private void adoptIfUnrecorded(
      Review open, Breach.Removal found, ReviewedRows reviewed, StagedChanges.KeyQuery going) {
    if (open.breach() instanceof Breach.Removal shown
        && shown.removed() > shown.unforeseen()
        && reviewed.count() == 0
        && found.removesLittleMoreThan(shown)) {
      reviews().replaceFigures(open.number(), found);
      reviewed.replace(going);
    }
  }

  private Optional<Breach.Removal> removal(StagedChanges<TableRow> rows) {
    TableState state = window.state();
    if (state.thresholds() == null || state.counts() == null) {
      return Optional.empty();
    }
    RemovalCheck check =
        new RemovalChecks(handle, before)
            .of(
                before.run().planFingerprint(),
                state.thresholds(),
                state.counts(),
                state.truncated());
    // Counting stages the rows, so it is done only if the most that could go would trip.
    long most = isBuild() ? before.rows() : Math.min(before.rows(), rows.mostRemovals());
    return check.breach(most, before.rows(), isBuild()).isEmpty()
        ? Optional.empty()
        : check.breach(
            rows.countRemovals(handle, window.cut(), isBuild()), before.rows(), isBuild());
  }

  private ReviewLog reviews() {
    return new ReviewLog(handle, before.tableId());
  }

  private boolean isBuild() {
    return !before.run().rowsLevelled();
  }

  /** Removals first. A source that is only rolled up shrinks without any. */
  private List<SampleChange> samplesOf(StagedChanges<TableRow> rows) {
    Map<String, Optional<TableRow>> held = new LinkedHashMap<>();
    rows.firstRemovals(handle, window.cut(), isBuild(), SAMPLES)
        .forEach(key -> held.put(key, Optional.empty()));
    if (held.size() < SAMPLES) {
      rows.firstChanges(handle, window.cut())
          .forEach(change -> held.putIfAbsent(change.key(), Optional.ofNullable(change.item())));
    }
    return changesAmong(held);
  }

  private List<SampleChange> changesAmong(Map<String, Optional<TableRow>> held) {
    RowComparison comparison = new RowComparison(before.state().layout(), window.state().layout());

    List<SampleChange> changes = new ArrayList<>();
    for (List<String> page : StatementBatch.pages(List.copyOf(held.keySet()))) {
      if (changes.size() == SAMPLES) {
        break;
      }
      Map<String, TableRow> published = RowComparison.published(handle, before, page);
      for (String key : page) {
        if (changes.size() < SAMPLES) {
          TableRow row = requireNonNull(held.get(key)).orElse(null);
          comparison.describe(key, published.get(key), row).ifPresent(changes::add);
        }
      }
    }
    return changes;
  }
}
