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
    String sql =
        """
        SELECT headers FROM source_headers JOIN composites USING (table_id)
        WHERE tenant = ? AND id = ? AND source_alias = ? AND location = ?
        """;
    Object[] key = {store.tenant(), id, source.alias(), source.origin().location()};
    return store
        .read(handle -> handle.select(sql, key).mapTo(String.class).findOne())
        .map(json -> List.of(Json.read(json, Header[].class)))
        .orElse(List.of());
  }

  public static void keep(JobScope job, SourcePlan source, List<Header> headers) {
    String sql =
        """
        INSERT INTO source_headers VALUES (?, ?, ?, ?) ON CONFLICT (table_id, source_alias)
        DO UPDATE SET location = excluded.location, headers = excluded.headers
        """;
    String location = source.origin().location();
    job.update(
        (handle, table) ->
            handle.execute(sql, table.tableId(), source.alias(), location, Json.write(headers)));
  }
}
