package dev.composite.store.sources;

import dev.composite.store.JobScope;
import dev.composite.store.Store;
import java.util.Optional;

/**
 * What a source's files were like when they were last looked at. It outlasts builds and restarts.
 */
public final class SeenFiles {
  /** No source has this alias. Under it, the kept files have one row for each source. */
  private static final String SEEN = "(seen)";

  private SeenFiles() {}

  public static Optional<String> recall(Store store, String id, String alias) {
    String sql =
        """
        SELECT kept_files.fingerprint FROM kept_files JOIN composites USING (table_id)
        WHERE tenant = ? AND id = ? AND source_alias = ? AND kept_files.file_name = ?
        """;
    return store.read(
        handle ->
            handle.select(sql, store.tenant(), id, SEEN, alias).mapTo(String.class).findOne());
  }

  public static void keep(JobScope job, String alias, String files) {
    job.update(
        (handle, composite) ->
            handle.execute(KeptRecords.MARK, composite.tableId(), SEEN, alias, files));
  }
}
