package dev.composite.bench;

import static java.util.stream.Collectors.joining;

import dev.composite.servers.PostgresServer;
import dev.composite.servers.TestDatabase;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A table in a database of its own. */
final class TableDestination implements Destination {
  private final TestDatabase database = PostgresServer.shared().newDatabase();
  private final Connection connection = database.connect();
  private final boolean isBound;
  private TestDatabase forTheProduct = database;

  /** The product adds its bookkeeping columns, and finds rows by their index. SQL needs a key. */
  TableDestination(boolean isBound) throws IOException, SQLException {
    this.isBound = isBound;
    database.execute(
        "CREATE TABLE result (id bigint %s, quantity bigint, sale bigint, name text)"
            .formatted(isBound ? "" : "PRIMARY KEY"));
  }

  TestDatabase database() {
    return database;
  }

  /** The benchmark itself still looks at the table directly. */
  void reachThrough(TestDatabase relayed) {
    forTheProduct = relayed;
  }

  @Override
  public String connection() {
    return forTheProduct.connection("out");
  }

  @Override
  public String bound() {
    return "{connection: out, table: result}";
  }

  @Override
  public String sqlOptions() {
    return """
    'connector' = 'jdbc', 'url' = '%s?reWriteBatchedInserts=true', 'table-name' = 'result',
    'username' = '%s', 'password' = '%s', 'sink.buffer-flush.max-rows' = '10000'
    """
        .formatted(database.url(), database.user(), database.password());
  }

  @Override
  public Set<Long> quantitiesOf(Collection<Long> lines) throws SQLException {
    String keys =
        lines.stream()
            .map(id -> isBound ? "'[\"" + id + "\"]'" : id.toString())
            .collect(joining(","));
    String sql =
        "SELECT quantity FROM result WHERE %s IN (%s)".formatted(isBound ? "_key" : "id", keys);
    return TestDatabase.rows(connection, sql).stream()
        .map(Long::valueOf)
        .collect(Collectors.toSet());
  }

  @Override
  public boolean holds(Checksum table) throws SQLException {
    String live = " FROM result" + (isBound ? " WHERE _removed_at IS NULL" : "");
    if (!database.rows("SELECT count(*)" + live).equals(List.of(String.valueOf(table.rows())))) {
      return false;
    }
    Checksum found = Checksum.EMPTY;
    for (String row : TestDatabase.rows(connection, "SELECT id, quantity, sale, name" + live)) {
      found = found.plus(Checksum.hash(Stream.of(row)));
    }
    return found.equals(table);
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }
}
