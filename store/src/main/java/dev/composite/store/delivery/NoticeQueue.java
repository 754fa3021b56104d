package dev.composite.store.delivery;

import dev.composite.store.JobScope;
import java.util.List;
import java.util.Optional;

/** The notices that one receiver has yet to take, and the troubles that it has been told of. */
public record NoticeQueue(JobScope job, String target) {
  private static final String OF_TARGET = " WHERE table_id = ? AND target = ?";
  private static final String APPEND =
      "INSERT INTO notices SELECT ?, ?, coalesce(max(place), 0) + 1, ?, ? FROM notices" + OF_TARGET;

  /** A notice as it is sent. */
  public record Post(String id, String body) {}

  /** What was last given to {@link #append}; empty for a new receiver. */
  public Optional<String> troubles() {
    String sql = "SELECT troubles FROM targets" + OF_TARGET + " AND troubles IS NOT NULL";
    return job.select(sql, (row, context) -> row.getString(1), target).stream().findFirst();
  }

  /** In one transaction, so that a crash neither loses a notice nor makes it twice. */
  public void append(List<Post> posts, String troubles) {
    job.update(
        (handle, table) -> {
          long id = table.tableId();
          posts.forEach(
              post -> handle.execute(APPEND, id, target, post.id(), post.body(), id, target));
          handle.execute("UPDATE targets SET troubles = ?" + OF_TARGET, troubles, id, target);
        });
  }

  /** The oldest first. */
  public List<Post> waiting() {
    String sql = "SELECT notice_id, body FROM notices" + OF_TARGET + " ORDER BY place";
    return job.select(sql, (row, context) -> new Post(row.getString(1), row.getString(2)), target);
  }

  public void remove(Post taken) {
    String sql = "DELETE FROM notices" + OF_TARGET + " AND notice_id = ?";
    job.update((handle, table) -> handle.execute(sql, table.tableId(), target, taken.id()));
  }
}
