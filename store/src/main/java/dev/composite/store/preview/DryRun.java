package dev.composite.store.preview;

import static java.util.Objects.requireNonNullElse;

import dev.composite.config.gate.Baseline;
import dev.composite.config.gate.Breach;
import dev.composite.config.gate.Counts;
import dev.composite.config.gate.FanoutChecks;
import dev.composite.config.plan.Plan;
import dev.composite.config.table.ActivityCode;
import dev.composite.config.table.Status;
import dev.composite.config.value.Numbers;
import dev.composite.config.value.Value;
import dev.composite.store.Inserts;
import dev.composite.store.Store;
import dev.composite.store.StoredComposite;
import dev.composite.store.activity.Activity;
import dev.composite.store.activity.ActivityReader;
import dev.composite.store.reviews.RemovalChecks;
import dev.composite.store.reviews.ReviewedRows;
import dev.composite.store.reviews.Reviews;
import dev.composite.store.rows.Changes;
import dev.composite.store.rows.LatestRows;
import dev.composite.store.rows.PublishedRows;
import dev.composite.store.rows.RowEntry;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.result.ResultIterator;
import org.jspecify.annotations.Nullable;

/**
 * A preview is a build into a store that is then thrown away. This prepares that store, and
 * compares it with the real one, which it only reads.
 */
public record DryRun(Plan plan, Store real, Store scratch) {
  private static final int FIRST_ROWS = 10;
  private static final List<String> KEPT_TABLES = List.of("kept_records", "kept_files");

  /**
   * Starts a run in the scratch store, with a copy of what the sources that are read by changes
   * have kept.
   */
  public void prepare(String runId) {
    scratch.catalog().startJob(plan.id(), "", plan.fingerprint().current(), runId, List.of());
    real.read(
        plan.id(),
        (from, composite) -> {
          scratch.update(plan.id(), (to, copy) -> copyKept(from, composite, to, copy));
          return true;
        });
  }

  /** Of the table that the job has made. */
  public Activity activity() {
    return new ActivityReader(scratch).read(plan.id());
  }

  /** To be called when the job has ended. */
  public Preview conclude() {
    Activity activity = activity();
    StoredComposite built = scratch.catalog().find(plan.id()).orElseThrow();
    Counts counts = built.state().counts();
    Map<String, Long> unmatched = unmatched(activity);
    if (counts == null || activity.status() == Status.FAILED) {
      return new Preview(
          activity,
          BigDecimal.ZERO,
          unmatched,
          List.of(),
          List.of(),
          List.of(),
          Changes.NONE,
          List.of(),
          List.of(),
          null);
    }
    TableDifference difference =
        PublishedRows.readLatest(scratch, plan.id(), this::compare).orElseThrow();
    Map<String, BigDecimal> before = totals(real);
    List<Preview.ColumnTotal> totals = new ArrayList<>();
    totals(scratch)
        .forEach(
            (name, after) -> totals.add(new Preview.ColumnTotal(name, before.get(name), after)));
    List<List<Value>> firstRows =
        PublishedRows.read(
            scratch,
            plan.id(),
            (columns, count, rows) ->
                rows.limit(FIRST_ROWS).map(PublishedRows.PublishedRow::values).toList());
    return new Preview(
        activity,
        counts.ratio(),
        unmatched,
        counts.nearMisses(),
        built.state().layout().names(),
        firstRows,
        difference.changes(),
        difference.samples(),
        totals,
        breach(counts, difference, built.state().truncated()));
  }

  private Map<String, Long> unmatched(Activity activity) {
    Map<String, Long> unmatched = new LinkedHashMap<>();
    plan.aliases().forEach(alias -> unmatched.put(alias, 0L));
    activity.notes().stream()
        .filter(note -> note.topic().code() == ActivityCode.UNMATCHED_KEYS)
        .forEach(note -> unmatched.put(note.topic().source(), note.count()));
    return unmatched;
  }

  private TableDifference compare(LatestRows built) {
    return PublishedRows.readLatest(real, plan.id(), published -> compare(published, built))
        .orElseGet(() -> count(built.liveEntries(), key -> false));
  }

  private static TableDifference compare(LatestRows published, LatestRows built) {
    ReviewedRows reviewed = new ReviewedRows(published.handle(), published.table().tableId());
    try (Stream<RowEntry> rows = built.liveEntries()) {
      return count(
          published.differenceTo(rows, built.table().state().layout()),
          reviewed.count() == 0 ? key -> false : reviewed::has);
    }
  }

  private static TableDifference count(Stream<RowEntry> changes, Predicate<String> isReviewed) {
    TableDifference difference = new TableDifference(isReviewed);
    try (changes) {
      changes.forEach(difference::add);
    }
    return difference;
  }

  private @Nullable Breach breach(
      Counts counts, TableDifference difference, List<String> truncated) {
    Baseline baseline = new Reviews(real).baseline(plan.id());
    Optional<Baseline.OpenReview> review = Optional.ofNullable(baseline.review());
    Optional<Breach.Removal> removal =
        real.read(
                plan.id(),
                (handle, table) ->
                    new RemovalChecks(handle, table)
                        .of(plan.fingerprint().current(), plan.thresholds(), counts, truncated)
                        .breach(difference.changes().removed(), table.rows(), true))
            .flatMap(found -> found)
            .map(found -> found.withUnforeseen(difference.unforeseen()));
    return Stream.<Breach>concat(
            new FanoutChecks(plan.thresholds(), counts, baseline)
                .breach(null, review.map(Baseline.OpenReview::breach).orElse(null)).stream(),
            removal.stream())
        .filter(breach -> review.filter(open -> open.allows(breach)).isEmpty())
        .findFirst()
        .orElse(null);
  }

  /** Each of the plan's sums that a store's table has, over all rows. */
  private Map<String, BigDecimal> totals(Store store) {
    return PublishedRows.read(store, plan.id(), (columns, count, rows) -> addUp(columns, rows));
  }

  private Map<String, BigDecimal> addUp(
      List<String> columns, Stream<PublishedRows.PublishedRow> rows) {
    List<String> sums = plan.output().sumColumns().stream().filter(columns::contains).toList();
    Map<String, BigDecimal> totals = new LinkedHashMap<>();
    sums.forEach(column -> totals.put(column, BigDecimal.ZERO));
    for (Iterator<PublishedRows.PublishedRow> rest = rows.iterator();
        !sums.isEmpty() && rest.hasNext(); ) {
      List<Value> row = rest.next().values();
      for (String column : sums) {
        BigDecimal number = Numbers.read(row.get(columns.indexOf(column)));
        totals.merge(column, requireNonNullElse(number, BigDecimal.ZERO), BigDecimal::add);
      }
    }
    return totals;
  }

  private static void copyKept(
      Handle from, StoredComposite original, Handle to, StoredComposite copy) {
    for (String table : KEPT_TABLES) {
      String sql = "SELECT * FROM " + table + " WHERE table_id = ?";
      try (Inserts inserts = new Inserts(to, "INSERT INTO " + table + " VALUES <rows>");
          ResultIterator<Map<String, Object>> rows =
              from.select(sql, original.tableId()).mapToMap().iterator()) {
        while (rows.hasNext()) {
          Map<String, Object> row = rows.next();
          row.put("table_id", copy.tableId());
          inserts.add(row.values().toArray());
        }
      }
    }
  }
}
