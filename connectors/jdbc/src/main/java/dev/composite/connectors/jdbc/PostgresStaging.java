package dev.composite.connectors.jdbc;

import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Stages pages in a table beside the bound one, each as one array of its columns' arrays. They are
 * of no use after a crash, so they are not logged, and no publication has them.
 */
record PostgresStaging(PostgresBulkWrites bulk) implements TableDialect.Staging {
  private static final String SUFFIX = "_staged";
  private static final List<String> COLUMNS = List.of("_ticket", "_rows", "_cells");

  /** Keeps each statement short of the connection's time limit. */
  private static final int PAGES_A_MERGE = 50;

  /** Row security hides it from users whom the schema's default privileges would let in. */
  private static final String CREATE =
      """
      CREATE UNLOGGED TABLE %s (_ticket text NOT NULL, _rows integer NOT NULL, _cells text[] NOT NULL);
      ALTER TABLE %1$s ALTER _cells SET STORAGE EXTERNAL, ENABLE ROW LEVEL SECURITY
      """;

  /**
   * Its own names must hide none of the app's tables. A whole slice fetches each array once, and
   * not again for each column.
   */
  private static final String PAGES =
      """
      WITH _pages AS (
        DELETE FROM %1$s WHERE ctid = ANY (ARRAY(SELECT ctid FROM %1$s WHERE _ticket = ? LIMIT %2$s))
        RETURNING _rows, _cells[:][:]),
      _sent AS NOT MATERIALIZED (SELECT %3$s FROM _pages),
      """;

  private static final String LOAD =
      """
      _inserted AS (%s RETURNING 1)
      SELECT (SELECT count(*) FROM _pages), (SELECT count(*) FROM _inserted)
      """;

  /** Keys are looked up again only if some were not updated. A partitioned table may repeat one. */
  private static final String MERGE =
      """
      _updated AS (%s RETURNING sent.%s COLLATE "C" AS _key),
      _found AS (SELECT count(DISTINCT _key) AS _keys FROM _updated),
      _inserted AS (
        %s WHERE (SELECT _keys FROM _found) < (SELECT sum(_rows) FROM _pages) AND %s RETURNING 1)
      SELECT (SELECT count(*) FROM _pages), _keys + (SELECT count(*) FROM _inserted) FROM _found
      """;

  @Override
  public boolean prepare() throws SQLException {
    TableDialect dialect = TableDialect.of(database());
    if (dialect.nameParts(name()).stream()
        .anyMatch(part -> dialect.nameProblem(part).isPresent())) {
      return false;
    }
    if (new ExistingTable(database(), name()).exists()) {
      return clear();
    }
    database().executeAlone(CREATE.formatted(table()));
    return true;
  }

  @Override
  public void stage(String ticket, List<List<@Nullable Object>> rows) throws SQLException {
    ColumnArrays arrays = new ColumnArrays(rows);
    String sql =
        "INSERT INTO %s (_cells, _rows, _ticket) VALUES (ARRAY[%s], ?, ?)"
            .formatted(table(), String.join(", ", arrays.expressions()));
    try (PreparedStatement insert =
        arrays.prepare(database().connection(), sql, rows.size(), ticket)) {
      insert.executeUpdate();
    }
  }

  @Override
  public long merge(String ticket, boolean isLoad) throws SQLException {
    String merge = bulk.inserted().map(sent -> mergeOf(sent, isLoad)).orElse(null);
    long arrived = 0;
    for (long pages = PAGES_A_MERGE; merge != null && pages == PAGES_A_MERGE; ) {
      List<String> counts = database().texts(merge, ticket).get(0);
      pages = Long.parseLong(counts.get(0));
      arrived += Long.parseLong(counts.get(1));
    }
    return arrived;
  }

  /** A table of the app's that happens to have the name is left alone. */
  @Override
  public boolean clear() throws SQLException {
    ExistingTable existing = new ExistingTable(database(), name());
    boolean isOurs = existing.exists() && existing.names().equals(COLUMNS);
    if (isOurs) {
      database().executeAlone("DELETE FROM " + table());
    }
    return isOurs;
  }

  private String mergeOf(SentColumns sent, boolean isLoad) {
    String cells =
        sent.unnesting(
            IntStream.rangeClosed(1, sent.names().size())
                .mapToObj("_cells[%1$s:%1$s]"::formatted)
                .toList());
    String insert = bulk.insertFrom("_sent", sent);
    return PAGES.formatted(table(), PAGES_A_MERGE, cells)
        + (isLoad
            ? LOAD.formatted(insert)
            : MERGE.formatted(
                bulk.updateFrom("_sent", sent),
                bulk.quoted(Bookkeeping.KEY),
                insert,
                bulk.lacksTheKey(sent)));
  }

  private String name() {
    return bulk.sql().target().name() + SUFFIX;
  }

  private String table() {
    return database().dialect().quoteTable(name());
  }

  private Database database() {
    return bulk.database();
  }
}
