package dev.composite.store.publish;

import dev.composite.config.gate.Breach;
import dev.composite.config.gate.RemovalCheck;
import dev.composite.config.table.TableState;
import dev.composite.store.StoredComposite;
import dev.composite.store.reviews.RemovalChecks;
import dev.composite.store.reviews.Review;
import dev.composite.store.reviews.ReviewLog;
import dev.composite.store.reviews.ReviewedRows;
import dev.composite.store.rows.RowComparison;
import dev.composite.store.rows.RowEntry;
import dev.composite.store.rows.SampleChange;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;

/**
 * Settles, within a window's commit, whether its rows wait for a person. Fan-out has been decided
 * by the monitor. Shrinking and removals are checked here, since only the store knows which rows a
 * rebuild would remove.
 */
record Hold(Handle handle, StoredComposite before, Publisher.Window window, HeldRows rows) {
  private static final int SAMPLES = 10;

  /** Opens, updates or ends the table's review, and returns what holds the rows. */
  Optional<Breach> settle(Instant now) {
    Breach fanout = window.outcome().fanout();
    if (fanout != null) {
      reviews().hold(fanout, samples(change -> true, SAMPLES), now);
      return Optional.of(fanout);
    }
    if (!window.releasesRows()) {
      return Optional.empty();
    }
    Breach.Removal removal = removal().orElse(null);
    if (removal == null) {
      reviews().release(window.outcome().allowed(), now);
      return Optional.empty();
    }
    return settleRemoval(removal, now);
  }

  /** What was approved, if the monitor has let this window through for that. */
  Optional<Breach.Fanout> usedFanoutApproval() {
    return (window.releasesRows() ? reviews().open() : Optional.<Review>empty())
        .filter(open -> open.is(Review.Ruling.APPROVED))
        .map(Review::baseline)
        .filter(Breach.Fanout.class::isInstance)
        .map(Breach.Fanout.class::cast);
  }

  private Optional<Breach> settleRemoval(Breach.Removal found, Instant now) {
    ReviewedRows reviewed = new ReviewedRows(handle, before.tableId());
    reviews().open().ifPresent(open -> adoptIfUnrecorded(open, found, reviewed));
    Review open = reviews().open().orElse(null);
    long foreseen = open == null ? 0 : rows.readRemovals(reviewed::countAmong);
    Breach removal = found.withUnforeseen(found.removed() - foreseen);
    if (open != null && open.is(Review.Ruling.APPROVED) && removal.staysWithin(open.baseline())) {
      reviews().release(removal, now);
      return Optional.empty();
    }
    if (reviews().hold(removal, removalsFirst(), now)) {
      rows.passRemovals(reviewed::replace);
    } else if (foreseen < reviewed.count()) {
      rows.passRemovals(reviewed::retain);
    }
    return Optional.of(removal);
  }

  /** A review from an earlier format of the store has only its count to go by. */
  private void adoptIfUnrecorded(Review open, Breach.Removal found, ReviewedRows reviewed) {
    if (open.breach() instanceof Breach.Removal shown
        && shown.removed() > shown.unforeseen()
        && reviewed.count() == 0
        && found.removesLittleMoreThan(shown)) {
      reviews().replaceFigures(open.number(), found);
      rows.passRemovals(reviewed::replace);
    }
  }

  private Optional<Breach.Removal> removal() {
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
    // Counting reads the rows, so it is done only if the most that could go would trip.
    boolean isBuild = !before.run().rowsLevelled();
    return check
        .breach(rows.mostRemovals(), before.rows(), isBuild)
        .flatMap(most -> check.breach(rows.readRemovals(Stream::count), before.rows(), isBuild));
  }

  private ReviewLog reviews() {
    return new ReviewLog(handle, before.tableId());
  }

  /** A source that is only rolled up shrinks without any removal. */
  private List<SampleChange> removalsFirst() {
    List<SampleChange> samples = new ArrayList<>(samples(RowEntry::isRemoval, SAMPLES));
    samples.addAll(samples(change -> !change.isRemoval(), SAMPLES - samples.size()));
    return samples;
  }

  private List<SampleChange> samples(Predicate<RowEntry> wanted, int most) {
    return rows.read(
        changes ->
            changes
                .filter(wanted)
                .flatMap(change -> RowComparison.describe(change).stream())
                .limit(most)
                .toList());
  }
}
