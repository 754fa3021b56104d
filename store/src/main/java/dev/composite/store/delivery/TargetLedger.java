package dev.composite.store.delivery;

import dev.composite.config.value.Json;
import dev.composite.store.JobScope;
import dev.composite.store.Store;
import dev.composite.store.StoredComposite;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CancellationException;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;

/** What the store remembers of one target: how far it has got, and who may write it. */
public record TargetLedger(JobScope job, String target) {
  private static final String OF_TARGET = " WHERE table_id = ? AND target = ?";

  private static final String FIRST_UNSENT =
      "(SELECT min(happened_at) FROM history WHERE table_id = targets.table_id AND kind IN"
          + " ('BUILD', 'WINDOW') AND version > targets.rows_version)";
  private static final String BEHIND_SINCE = "coalesce(behind_since, " + FIRST_UNSENT + ")";

  /** The names are stored. */
  public enum DeliveryStatus {
    /** A job has started, and has not brought the target level yet. */
    PENDING,
    FOLLOWING,
    /** It is down, and a running job keeps trying it. */
    UNREACHABLE,
    /** It is up, but would refuse every row. */
    UNFIT,
    /** It has left the definition. */
    UNBOUND;

    /** Whether it is listed as {@code TARGET_UNREACHABLE}. */
    public boolean isBroken() {
      return this == UNREACHABLE || this == UNFIT;
    }
  }

  /**
   * What a target has been sent. Rows and removals differ while all rows are being sent again.
   *
   * @param shape how rows are written; when it changes, they are all sent again
   */
  public record DeliveryProgress(String shape, long rowsVersion, long removalsVersion) {
    /** Has everything sent again. A target that was never written still shows as such. */
    public DeliveryProgress outdated() {
      return new DeliveryProgress(shape.isEmpty() ? "" : "outdated", 0, 0);
    }
  }

  /**
   * A target, as activity shows it.
   *
   * @param lag the age of the oldest version that it lacks; zero if it has been sent them all
   */
  public record DeliverySummary(
      String target, DeliveryStatus standing, long version, Duration lag) {}

  /** The composite and the target, for the log. */
  public String name() {
    return job.id() + " to " + target;
  }

  public TargetFindings findings() {
    return new TargetFindings(job, target);
  }

  /**
   * Takes the target over from any earlier task, also one of the same job. Returns a check that
   * throws once this task is stopped, or another has taken over in turn.
   */
  public Runnable claim() {
    long own = UUID.randomUUID().getLeastSignificantBits();
    job.update(
        (handle, table) -> {
          handle.execute("UPDATE targets SET claim = ?" + OF_TARGET, own, table.tableId(), target);
          startLagIfSentNothing(handle, table);
        });
    return () -> {
      if (Thread.currentThread().isInterrupted() || latestClaim() != own) {
        throw new CancellationException("This task no longer delivers to " + target);
      }
    };
  }

  public DeliveryProgress progress() {
    return job.select(
            "SELECT shape, rows_version, removals_version FROM targets" + OF_TARGET,
            (row, context) ->
                new DeliveryProgress(row.getString(1), row.getLong(2), row.getLong(3)),
            target)
        .get(0);
  }

  public void record(DeliveryProgress progress) {
    String sql =
        "UPDATE targets SET shape = ?, rows_version = ?, removals_version = ?, behind_since = NULL"
            + OF_TARGET;
    long rows = progress.rowsVersion();
    long removals = progress.removalsVersion();
    job.update(
        (handle, table) -> {
          handle.execute(sql, progress.shape(), rows, removals, table.tableId(), target);
          startLagIfSentNothing(handle, table);
        });
  }

  /** All the columns that {@link #recordColumns} was last given; empty if it was never called. */
  public Optional<List<String>> writtenColumns() {
    String sql =
        "SELECT written_columns FROM targets" + OF_TARGET + " AND written_columns IS NOT NULL";
    return job
        .select(sql, (row, context) -> Json.read(row.getString(1), String[].class), target)
        .stream()
        .findFirst()
        .map(List::of);
  }

  /** Remembers the columns that are written and those that used to be, and lists the latter. */
  public void recordColumns(List<String> current, List<String> stale) {
    String sql = "UPDATE targets SET written_columns = ?" + OF_TARGET;
    String all = Json.write(Stream.concat(current.stream(), stale.stream()).toList());
    job.update(
        (handle, table) -> {
          handle.execute(sql, all, table.tableId(), target);
          findings().listStaleColumns(handle, table, stale);
        });
  }

  /** What a target has last asked to be remembered; nothing if the store knows of none. */
  public static String memo(Store store, String id, String target) {
    String sql = "SELECT memo FROM targets" + OF_TARGET;
    return store
        .read(
            id,
            (handle, table) ->
                handle
                    .select(sql, table.tableId(), target)
                    .mapTo(String.class)
                    .findOne()
                    .orElse(""))
        .orElse("");
  }

  public void remember(String memo) {
    job.update(
        (handle, table) ->
            handle.execute(
                "UPDATE targets SET memo = ?" + OF_TARGET, memo, table.tableId(), target));
  }

  /** Sets the standing, and lists or clears {@code TARGET_UNREACHABLE}. */
  public void stand(DeliveryStatus standing, String problem) {
    String sql = "UPDATE targets SET standing = ?" + OF_TARGET;
    job.update(
        (handle, table) -> {
          handle.execute(sql, standing.name(), table.tableId(), target);
          findings().listUnreachable(handle, table, standing.isBroken() ? problem : null);
        });
  }

  /** Asks whichever job delivers to the target to mend it. */
  public void requestMend() {
    addMendRequests(1);
  }

  /** How many requests to mend it are open. */
  public long mendRequests() {
    String sql = "SELECT mend_requests FROM targets" + OF_TARGET;
    return job.select(sql, (row, context) -> row.getLong(1), target).get(0);
  }

  /** Closes the requests that were open when a mend began. */
  public void answerMendRequests(long count) {
    addMendRequests(-count);
  }

  private void addMendRequests(long count) {
    String sql =
        "UPDATE targets SET mend_requests = mend_requests + ?"
            + OF_TARGET
            + " AND mend_requests + ? >= 0";
    job.update((handle, table) -> handle.execute(sql, count, table.tableId(), target, count));
  }

  /** When the oldest version that the target lacks was published, if it lacks any. */
  public Optional<Instant> behindSince() {
    String sql = "SELECT " + BEHIND_SINCE + " FROM targets" + OF_TARGET;
    return job.select(sql, (row, context) -> time(row, 1), target).get(0);
  }

  /** Part of the commit of each version, after its entry in the history. */
  public static void fallBehind(Handle handle, long tableId) {
    handle.execute(
        "UPDATE targets SET behind_since = "
            + FIRST_UNSENT
            + " WHERE table_id = ? AND behind_since IS NULL",
        tableId);
  }

  public static List<DeliverySummary> summaries(Handle handle, long tableId, Instant now) {
    String sql =
        "SELECT target, standing, rows_version, "
            + BEHIND_SINCE
            + " FROM targets WHERE table_id = ? AND standing <> 'UNBOUND' ORDER BY target";
    return handle.select(sql, tableId).map((row, context) -> summary(row, now)).list();
  }

  /** It is asked before each page is committed, so it takes one round trip. */
  private long latestClaim() {
    String sql =
        "SELECT claim FROM composites JOIN targets USING (table_id)"
            + " WHERE tenant = ? AND id = ? AND lineage = ? AND target = ?";
    Store store = job.store();
    return store
        .ask(
            handle ->
                handle
                    .select(sql, store.tenant(), job.id(), job.runId(), target)
                    .mapTo(Long.class)
                    .findOne())
        // Throws if the job has lost the table, with the reason.
        .orElseGet(() -> job.read((handle, table) -> 0L));
  }

  /** A target that is new, or starts again, has not been behind since the table's first version. */
  private void startLagIfSentNothing(Handle handle, StoredComposite table) {
    if (table.version() > 0) {
      String sql =
          "UPDATE targets SET behind_since = ?"
              + OF_TARGET
              + " AND rows_version = 0 AND behind_since IS NULL";
      handle.execute(sql, job.clock().millis(), table.tableId(), target);
    }
  }

  private static DeliverySummary summary(ResultSet row, Instant now) throws SQLException {
    Duration lag = Duration.between(time(row, 4).filter(now::isAfter).orElse(now), now);
    return new DeliverySummary(
        row.getString(1), DeliveryStatus.valueOf(row.getString(2)), row.getLong(3), lag);
  }

  private static Optional<Instant> time(ResultSet row, int column) throws SQLException {
    long milliseconds = row.getLong(column);
    return row.wasNull() ? Optional.empty() : Optional.of(Instant.ofEpochMilli(milliseconds));
  }
}
