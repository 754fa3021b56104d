package dev.composite.connectors.jdbc;

import static java.util.stream.Collectors.joining;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Stages pages in a table beside the bound one, each as one array of text: all its rows' first
 * cells, then their second, and so on. They are of no use after a crash, so they are not logged,
 * and no publication has them.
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

  /** Its own names must hide none of the app's tables. */
  private static final String MERGE =
      """
      WITH _pages AS (
        DELETE FROM %1$s WHERE ctid = ANY (ARRAY(SELECT ctid FROM %1$s WHERE _ticket = ? LIMIT %2$s))
        RETURNING _rows, _cells),
      _sent AS MATERIALIZED (SELECT sent.* FROM _pages, %3$s),
      _updated AS (%4$s RETURNING 1),
      _inserted AS (
        INSERT INTO %5$s SELECT %6$s FROM _sent AS sent
        WHERE NOT EXISTS (SELECT FROM %7$s AS held WHERE %8$s) RETURNING 1)
      SELECT (SELECT count(*) FROM _pages),
             (SELECT count(*) FROM _updated) + (SELECT count(*) FROM _inserted)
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
    String[] cells =
        IntStream.range(0, rows.get(0).size())
            .mapToObj(column -> PostgresBulkWrites.texts(rows, column))
            .flatMap(Stream::of)
            .toArray(String[]::new);
    Connection connection = database().connection();
    try (PreparedStatement insert =
        connection.prepareStatement("INSERT INTO " + table() + " VALUES (?, ?, ?)")) {
      insert.setString(1, ticket);
      insert.setInt(2, rows.size());
      insert.setArray(3, connection.createArrayOf("text", cells));
      insert.executeUpdate();
    }
  }

  @Override
  public long merge(String ticket) throws SQLException {
    List<String> columns = bulk.sql().insertedColumns();
    String merge = bulk.casts(columns).map(casts -> mergeOf(columns, casts)).orElse(null);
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

  private String mergeOf(List<String> columns, PostgresBulkWrites.Casts casts) {
    List<String> slices =
        IntStream.range(0, columns.size())
            .mapToObj(at -> "_cells[%s * _rows + 1 : %s * _rows]".formatted(at, at + 1))
            .toList();
    return MERGE.formatted(
        table(),
        PAGES_A_MERGE,
        bulk.sentFrom(slices, columns),
        bulk.updateFrom("_sent AS sent", casts),
        bulk.sql().tableAndColumns(),
        columns.stream().map(casts::ofSent).collect(joining(", ")),
        bulk.table(),
        bulk.hasTheSentKey(casts));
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
