package dev.composite.connectors.jdbc;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/**
 * Indexes the key of an app's table while the app goes on writing. A partitioned table can have no
 * unique index without its partition key, and no concurrent one at all. So each partition gets a
 * plain index, and the parent's then only takes those over.
 */
final class PostgresKeyIndex {
  private static final String IS_PARTITIONED =
      "SELECT 1 FROM pg_class WHERE oid = to_regclass(?) AND relkind = 'p'";

  /** A build that was cut short has left an index that is not valid. */
  private static final String CONCURRENT_STATEMENTS =
      """
      WITH wanted(root, key, is_unique) AS (SELECT to_regclass(?), CAST(? AS name), CAST(? AS boolean)),
      leaf AS (
        SELECT oid, relname, relnamespace FROM pg_class, wanted
        WHERE relkind = 'r' AND (oid = root OR oid IN (SELECT relid FROM pg_partition_tree(root)))),
      existing AS (
        SELECT indexrelid, indrelid, indisvalid
        FROM wanted, pg_index JOIN pg_attribute ON attrelid = indrelid AND attnum = indkey[0]
        WHERE indrelid IN (SELECT oid FROM leaf) AND attname = key AND indnatts = 1
          AND indisunique = is_unique)
      SELECT format('DROP INDEX CONCURRENTLY %s', CAST(indexrelid AS regclass)), 1
      FROM existing WHERE NOT indisvalid
      UNION ALL
      SELECT format('CREATE %sINDEX CONCURRENTLY ON %s.%I (%I)', CASE WHEN is_unique THEN 'UNIQUE ' END,
        CAST(relnamespace AS regnamespace), relname, key), 2
      FROM leaf, wanted WHERE oid NOT IN (SELECT indrelid FROM existing WHERE indisvalid)
      ORDER BY 2, 1
      """;

  private PostgresKeyIndex() {}

  static List<SchemaChange> of(Database database, String table, String key) throws SQLException {
    Dialect dialect = database.dialect();
    String name = dialect.quoteTable(table);
    boolean isPartitioned = !database.texts(IS_PARTITIONED, name).isEmpty();
    List<SchemaChange> changes = new ArrayList<>();
    database
        .texts(CONCURRENT_STATEMENTS, name, key, String.valueOf(!isPartitioned))
        .forEach(row -> changes.add(new SchemaChange(row.get(0), true)));
    if (isPartitioned) {
      changes.add(new SchemaChange("CREATE INDEX ON %s (%s)".formatted(name, dialect.quote(key))));
    }
    return changes;
  }
}
