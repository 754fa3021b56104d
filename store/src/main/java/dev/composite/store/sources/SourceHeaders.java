package dev.composite.store.sources;

import dev.composite.config.plan.SourcePlan;
import dev.composite.config.table.Header;
import dev.composite.config.value.Json;
import dev.composite.store.JobScope;
import dev.composite.store.Store;
import java.util.List;

/** The headers that each source had when it was last read. They outlast builds and definitions. */
public final class SourceHeaders {
  private SourceHeaders() {}

  /** None if the alias stood for another file, table or composite then. */
  public static List<Header> recall(Store store, String id, SourcePlan source) {
    return store.read(
        handle ->
            handle
                .select(
                    """
                    SELECT headers FROM source_headers JOIN composites USING (table_id)
                    WHERE tenant = ? AND id = ? AND source_alias = ? AND location = ?
                    """,
                    store.tenant(),
                    id,
                    source.alias(),
                    source.origin().location())
                .map((row, context) -> List.of(Json.read(row.getString(1), Header[].class)))
                .findOne()
                .orElse(List.of()));
  }

  public static void keep(JobScope job, SourcePlan source, List<Header> headers) {
    job.update(
        (handle, composite) ->
            handle.execute(
                """
                INSERT INTO source_headers VALUES (?, ?, ?, ?) ON CONFLICT (table_id, source_alias)
                DO UPDATE SET location = excluded.location, headers = excluded.headers
                """,
                composite.tableId(),
                source.alias(),
                source.origin().location(),
                Json.write(headers)));
  }
}
