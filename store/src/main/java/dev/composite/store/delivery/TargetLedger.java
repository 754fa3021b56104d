package dev.composite.store.delivery;

import dev.composite.config.value.Json;
import dev.composite.store.JobScope;
import dev.composite.store.StatementBatch;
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
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.mapper.RowMapper;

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
  public record DeliverySummary(String target, DeliveryStatus status, long version, Duration lag) {}

  /** The composite and the target, for the log. */
  public String name() {
    return job.id() + " to " + target;
  }

  public TargetFindings findings() {
    return new TargetFindings(job, target);
  }

  public MessageKeys keys() {
    return new MessageKeys(job, target);
  }

  /** Takes the target over from any earlier task, also one of the same job. Returns its claim. */
  public long claim() {
    long own = UUID.randomUUID().getLeastSignificantBits();
    set("claim = ?", List.of(own), this::startLagIfSentNothing);
    return own;
  }

  /** Throws once this task is stopped, or another has taken over from a claim. */
  public void checkClaim(long claim) {
    if (Thread.currentThread().isInterrupted() || latestClaim() != claim) {
      throw new CancellationException("This task no longer delivers to " + target);
    }
  }

  public DeliveryProgress progress() {
    return get(
        "shape, rows_version, removals_version",
        (row, context) -> new DeliveryProgress(row.getString(1), row.getLong(2), row.getLong(3)));
  }

  public void record(DeliveryProgress progress) {
    set(
        "shape = ?, rows_version = ?, removals_version = ?, behind_since = NULL",
        List.of(progress.shape(), progress.rowsVersion(), progress.removalsVersion()),
        this::startLagIfSentNothing);
  }

  /** All the columns that {@link #recordColumns} was last given; empty if it was never called. */
  public Optional<List<String>> writtenColumns() {
    return get("written_columns", (row, context) -> Optional.ofNullable(row.getString(1)))
        .map(json -> List.of(Json.read(json, String[].class)));
  }

  /** Remembers the columns that are written and those that used to be, and lists the latter. */
  public void recordColumns(List<String> current, List<String> stale) {
    set(
        "written_columns = ?",
        List.of(Json.write(Stream.concat(current.stream(), stale.stream()).toList())),
        (handle, table) -> findings().listStaleColumns(handle, table, stale));
  }

  /** What a target has last asked to be remembered; nothing if the store knows of none. */
  public static String memo(Store store, String id, String target) {
    String sql = "SELECT memo FROM targets" + OF_TARGET;
    return store
        .read(
            id,
            (handle, table) ->
                handle.select(sql, table.tableId(), target).mapTo(String.class).findOne())
        .flatMap(memo -> memo)
        .orElse("");
  }

  public String memo() {
    return memo(job.store(), job.id(), target);
  }

  public void remember(String memo) {
    set("memo = ?", List.of(memo), (handle, table) -> {});
  }

  /** Empty unless the target is bound. */
  public Optional<DeliveryStatus> status() {
    String sql = "SELECT standing FROM targets" + OF_TARGET + " AND standing <> 'UNBOUND'";
    return job.select(sql, (row, context) -> row.getString(1), target).stream()
        .findFirst()
        .map(DeliveryStatus::valueOf);
  }

  /** Also lists or clears {@code TARGET_UNREACHABLE}. */
  public void setStatus(DeliveryStatus status, String problem) {
    String listed = status.isBroken() ? problem : null;
    set(
        "standing = ?",
        List.of(status.name()),
        (handle, table) -> findings().listUnreachable(handle, table, listed));
  }

  /** Asks whichever job delivers to the target to mend it. */
  public void requestMend() {
    addMendRequests(1);
  }

  /** How many requests to mend it are open. */
  public long mendRequests() {
    return get("mend_requests", (row, context) -> row.getLong(1));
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
    return get(BEHIND_SINCE, (row, context) -> time(row, 1));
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

  private <T> T get(String columns, RowMapper<T> mapper) {
    return job.select("SELECT " + columns + " FROM targets" + OF_TARGET, mapper, target).get(0);
  }

  /** The further work is done in the same transaction. */
  private void set(String assignments, List<?> values, BiConsumer<Handle, StoredComposite> also) {
    job.update(
        (handle, table) -> {
          Object[] all =
              StatementBatch.arguments(List.of(table.tableId(), target), values.toArray());
          handle.execute("UPDATE targets SET " + assignments + OF_TARGET, all);
          also.accept(handle, table);
        });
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
