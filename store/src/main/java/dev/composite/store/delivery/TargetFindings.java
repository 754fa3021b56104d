package dev.composite.store.delivery;

import static java.util.Objects.requireNonNullElse;

import dev.composite.config.table.ActivityCode;
import dev.composite.config.table.Finding;
import dev.composite.config.value.Keys;
import dev.composite.store.JobScope;
import dev.composite.store.StatementBatch;
import dev.composite.store.StoredComposite;
import dev.composite.store.rows.FindingEntry;
import dev.composite.store.rows.FindingWriter;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** What activity lists about one target: the rows that it refuses, and what else is amiss. */
public record TargetFindings(JobScope job, String target) {
  private static final String OF_CODE =
      " FROM findings WHERE table_id = ? AND code = '%s' AND source_alias = ?";

  /** By target, why it has refused a row. */
  public static Map<String, String> refusalsOf(Handle handle, long tableId, String key) {
    Map<String, String> reasons = new TreeMap<>();
    String sql =
        "SELECT target, detail FROM targets JOIN findings USING (table_id) WHERE table_id = ? AND"
            + " finding_key = 'NOT_DELIVERED/' || target || '/' || ?";
    handle
        .select(sql, tableId, key)
        .map((row, context) -> Map.entry(row.getString(1), row.getString(2)))
        .forEach(refusal -> reasons.put(refusal.getKey(), refusal.getValue()));
    return reasons;
  }

  /**
   * Lists the rows that were refused, each with its reason, and clears the others that were sent.
   */
  public void settle(Collection<String> sent, Map<String, String> refused) {
    List<FindingEntry> findings =
        Stream.concat(sent.stream(), refused.keySet().stream())
            .distinct()
            .sorted()
            .map(key -> refusal(key, refused.get(key)))
            .toList();
    job.update((handle, table) -> write(handle, table, findings));
  }

  public long countRefusals() {
    String sql = "SELECT count(*)" + OF_CODE.formatted(ActivityCode.NOT_DELIVERED);
    return job.select(sql, (row, context) -> row.getLong(1), target).get(0);
  }

  public boolean hasRefusals() {
    return !refusedAfter("").isEmpty();
  }

  /** The next page of refused rows after a key, in key order, each with its reason. */
  public Map<String, String> refusedAfter(String key) {
    Map<String, String> reasons = new LinkedHashMap<>();
    String page = " AND finding_key > ? ORDER BY finding_key LIMIT " + StatementBatch.SIZE;
    int prefix = refusalPrefix().length();
    job.select(
            "SELECT finding_key, detail" + OF_CODE.formatted(ActivityCode.NOT_DELIVERED) + page,
            (row, context) -> Map.entry(row.getString(1).substring(prefix), row.getString(2)),
            target,
            refusalPrefix() + key)
        .forEach(refusal -> reasons.put(refusal.getKey(), refusal.getValue()));
    return reasons;
  }

  public Set<String> refusedKeys() {
    String sql = "SELECT finding_key" + OF_CODE.formatted(ActivityCode.NOT_DELIVERED);
    int prefix = refusalPrefix().length();
    return Set.copyOf(
        job.select(sql, (row, context) -> row.getString(1).substring(prefix), target));
  }

  void listStaleColumns(Handle handle, StoredComposite table, List<String> names) {
    List<FindingEntry> notes = new ArrayList<>();
    for (String name : names) {
      Finding note =
          new Finding(ActivityCode.STALE_COLUMN, target, name, Finding.subject(name), "");
      notes.add(new FindingEntry(note.id(""), note));
    }
    handle.execute(
        "DELETE" + OF_CODE.formatted(ActivityCode.STALE_COLUMN), table.tableId(), target);
    write(handle, table, notes);
  }

  /** Without a problem, the error is cleared. */
  void listUnreachable(Handle handle, StoredComposite table, @Nullable String problem) {
    Finding error =
        Finding.ofSource(
            ActivityCode.TARGET_UNREACHABLE,
            target,
            Finding.subject(target),
            requireNonNullElse(problem, ""));
    write(handle, table, List.of(new FindingEntry(error.id(""), problem == null ? null : error)));
  }

  private void write(Handle handle, StoredComposite table, List<FindingEntry> findings) {
    FindingWriter.write(handle, table.tableId(), findings.stream(), job.clock().instant());
    handle.execute(
        "UPDATE composites SET revision = revision + 1 WHERE table_id = ?", table.tableId());
  }

  /** Without a reason, the row was taken. */
  private FindingEntry refusal(String key, @Nullable String reason) {
    String row = Finding.subject(Keys.labelOfPublished(key));
    return new FindingEntry(
        refusalPrefix() + key,
        reason == null ? null : Finding.ofSource(ActivityCode.NOT_DELIVERED, target, row, reason));
  }

  /** Not a finding's usual id, which may be a hash: the row's key must be read back from it. */
  private String refusalPrefix() {
    return ActivityCode.NOT_DELIVERED + "/" + target + "/";
  }
}
