package dev.composite.store;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The composites that a tenant has in the store. */
public record Catalog(Store store) {
  private static final Logger LOG = LoggerFactory.getLogger(Catalog.class);
  private static final int RUNS_REMEMBERED = 50;
  private static final List<String> TABLES =
      List.of(
          // First, to wait for a fold.
          "folds",
          "table_rows",
          "segments",
          "segment_blocks",
          "findings",
          "history",
          "schema_events",
          "kept_records",
          "kept_files",
          "source_headers",
          "followed_logs",
          "targets",
          "message_keys",
          "notices",
          "reviews",
          "reviewed_rows",
          "composites");

  public Optional<StoredComposite> find(String id) {
    return store.read(handle -> store.find(handle, id));
  }

  /** By id, in order. */
  public Map<String, StoredComposite> all() {
    String sql = "SELECT id FROM composites WHERE tenant = ?";
    return store.read(
        handle -> {
          Map<String, StoredComposite> all = new TreeMap<>();
          for (String id : handle.select(sql, store.tenant()).mapTo(String.class).list()) {
            store.find(handle, id).ifPresent(found -> all.put(id, found));
          }
          return all;
        });
  }

  /** The composite that was last built from a file, for when that file no longer tells its id. */
  public Optional<String> idOfFile(String fileName) {
    String sql =
        "SELECT id FROM composites WHERE tenant = ? AND file_name = ? ORDER BY table_id DESC";
    return store.read(
        handle -> handle.select(sql, store.tenant(), fileName).mapTo(String.class).findFirst());
  }

  /**
   * Records that a job is about to start. Any earlier job is fenced off. A run other than the
   * stored one starts from empty state, and so answers every request for a rebuild made so far.
   */
  public void startJob(
      String id, String fileName, String planFingerprint, String runId, List<String> targets) {
    Submission job = new Submission(id, fileName, planFingerprint, runId, targets);
    store.update(handle -> start(handle, lockOrCreate(handle, id), job, false));
  }

  /**
   * Starts a submission's run, unless another of its tasks has. Throws a {@link FencedException} if
   * it has been replaced since.
   */
  public void admit(Submission submission) {
    if (find(submission.id())
        .filter(found -> found.run().id().equals(submission.runId()))
        .isPresent()) {
      return;
    }
    store.update(
        handle -> {
          StoredComposite composite = lockOrCreate(handle, submission.id());
          if (composite.run().replaced().contains(submission.runId())) {
            throw new FencedException();
          }
          if (!composite.run().id().equals(submission.runId())) {
            start(handle, composite, submission, true);
            LOG.info(
                "{}: starting run {} of plan {} on a cluster",
                submission.id(),
                submission.runId(),
                submission.planFingerprint());
          }
        });
  }

  /** Asks the running job to rebuild. Returns the request's number, if the composite is known. */
  public OptionalLong requestRebuild(String id) {
    LOG.info("{}: asking its job to rebuild", id);
    String sql =
        "UPDATE composites SET rebuilds_requested = rebuilds_requested + 1 WHERE tenant = ? AND id"
            + " = ? RETURNING rebuilds_requested";
    List<Long> requests =
        store.write(handle -> handle.select(sql, store.tenant(), id).mapTo(Long.class).list());
    return requests.stream().mapToLong(request -> request).findFirst();
  }

  /** Returns whether anything was stored. */
  public boolean delete(String id) {
    boolean deleted =
        store.write(
            handle -> {
              Optional<Long> tableId = store.lock(handle, id).map(StoredComposite::tableId);
              String sql = "DELETE FROM %s WHERE table_id = ?";
              tableId.ifPresent(
                  own -> TABLES.forEach(table -> handle.execute(sql.formatted(table), own)));
              return tableId.isPresent();
            });
    if (deleted) {
      LOG.info("{}: deleted all that was stored", id);
    }
    return deleted;
  }

  private static void start(
      Handle handle, StoredComposite composite, Submission job, boolean onCluster) {
    bindTargets(handle, composite.tableId(), job.targets());
    String sql =
        """
        UPDATE composites SET file_name = ?, plan_fingerprint = ?, on_cluster = ?, loading = TRUE,
          followed = FALSE, restarts = 0, fence = fence + 1
        WHERE table_id = ?
        """;
    handle.execute(sql, job.fileName(), job.planFingerprint(), onCluster, composite.tableId());
    if (composite.run().id().equals(job.runId())) {
      return;
    }
    String past =
        Stream.concat(Stream.of(composite.run().id()), composite.run().replaced().stream())
            .limit(RUNS_REMEMBERED)
            .collect(joining(" "));
    handle.execute(
        """
        UPDATE composites SET lineage = ?, past_lineages = ?, rebuilds_started = rebuilds_requested
        WHERE table_id = ?
        """,
        job.runId(),
        past,
        composite.tableId());
    expectWholeTable(handle, composite);
  }

  /**
   * The next release of rows, and the next of findings, replace all that is stored. So a rebuild
   * starts from empty state while the store has rows, and still only the difference is written.
   */
  public static void expectWholeTable(Handle handle, StoredComposite composite) {
    dropHeld(handle, composite);
    handle.execute(
        """
        UPDATE composites SET last_cut = 0, rows_levelled = FALSE, findings_levelled = FALSE
        WHERE table_id = ?
        """,
        composite.tableId());
  }

  /** Forgets the changes that wait for a release, which only the job that made them can give. */
  public static void dropHeld(Handle handle, StoredComposite composite) {
    String held = " FROM segments WHERE table_id = :table AND version = 0";
    String blocks = "DELETE FROM segment_blocks WHERE table_id = :table AND segment_id IN (%s)";
    for (String sql : List.of(blocks.formatted("SELECT segment_id" + held), "DELETE" + held)) {
      handle.createUpdate(sql).bind("table", composite.tableId()).execute();
    }
  }

  private StoredComposite lockOrCreate(Handle handle, String id) {
    Optional<StoredComposite> found = store.lock(handle, id);
    if (found.isEmpty()) {
      store.backend().lockCatalog(handle);
      String sql =
          "INSERT INTO composites (table_id, tenant, id, file_name) SELECT coalesce(max(table_id),"
              + " 0) + 1, ?, ?, '' FROM composites WHERE TRUE ON CONFLICT (tenant, id) DO NOTHING";
      handle.execute(sql, store.tenant(), id);
      handle.execute(
          "INSERT INTO folds (table_id) SELECT table_id FROM composites WHERE tenant = ? AND id = ?"
              + " ON CONFLICT (table_id) DO NOTHING",
          store.tenant(),
          id);
    }
    return found.or(() -> store.lock(handle, id)).orElseThrow();
  }

  /** Records which targets a job that is starting has. What is listed about the others goes. */
  private static void bindTargets(Handle handle, long tableId, List<String> targets) {
    String ofTarget = " WHERE table_id = ? AND target = ?";
    String clear = "DELETE FROM findings WHERE table_id = ? AND code = ? AND source_alias = ?";
    handle.execute(
        "DELETE FROM findings WHERE table_id = ? AND code = 'TARGET_UNREACHABLE'", tableId);
    String bound = "SELECT target FROM targets WHERE table_id = ?";
    for (String known : handle.select(bound, tableId).mapTo(String.class).list()) {
      if (!targets.contains(known)) {
        handle.execute("UPDATE targets SET standing = 'UNBOUND'" + ofTarget, tableId, known);
        handle.execute(clear, tableId, "STALE_COLUMN", known);
        if (handle.execute(clear, tableId, "NOT_DELIVERED", known) > 0) {
          // Nothing says any more which rows it lacks.
          handle.execute("UPDATE targets SET rows_version = 0" + ofTarget, tableId, known);
        }
      }
    }
    String sql =
        "INSERT INTO targets (table_id, target, standing) VALUES (?, ?, 'PENDING') ON CONFLICT"
            + " (table_id, target) DO UPDATE SET standing = 'PENDING'";
    targets.forEach(target -> handle.execute(sql, tableId, target));
  }
}
