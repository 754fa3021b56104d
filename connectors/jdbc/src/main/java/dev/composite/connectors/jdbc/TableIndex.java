package dev.composite.connectors.jdbc;

import static java.util.stream.Collectors.toMap;

import dev.composite.spi.ConnectorException;
import dev.composite.spi.RowIndex;
import dev.composite.spi.RowVersion;
import dev.composite.spi.TargetRow;
import dev.composite.spi.VersionChecksum;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;

/**
 * Reads what a bound table has, by its bookkeeping columns.
 *
 * @param dropped the written columns that the table lacks, in which every row differs
 */
record TableIndex(
    Database database,
    TableStatements sql,
    List<String> dropped,
    Function<SQLException, ConnectorException> explain)
    implements RowIndex {

  /** The function gives one of the look-ups of {@link TableStatements}, for a number of keys. */
  static Map<String, RowVersion> lookUp(
      Database database, IntFunction<String> sql, List<String> keys) throws SQLException {
    Map<String, RowVersion> found = new HashMap<>();
    if (!keys.isEmpty()) {
      database
          .query(sql.apply(keys.size()), keys, TableIndex::version)
          .forEach(row -> found.put(row.key(), row));
    }
    return found;
  }

  @Override
  public Map<String, RowVersion> lookUp(List<String> keys) {
    return read(() -> database.alone(() -> lookUp(database, sql::lookUp, keys)));
  }

  @Override
  public List<RowVersion> liveAfter(String key, int limit) {
    return query(sql.liveAfter(limit), TableIndex::version, key);
  }

  @Override
  public List<RowVersion> newest(int limit) {
    return query(sql.newest(limit), TableIndex::version);
  }

  @Override
  public boolean isEmpty() {
    return query(sql.anyRow(), TableIndex::version).isEmpty();
  }

  @Override
  public VersionChecksum checksum() {
    return query(sql.checksum(), row -> new VersionChecksum(row.getLong(1), row.getLong(2))).get(0);
  }

  @Override
  public Map<String, List<String>> differing(List<TargetRow> rows) {
    return dropped.isEmpty()
        ? read(() -> new ValueComparison(database, sql).differing(rows, UnaryOperator.identity()))
        : rows.stream().collect(toMap(TargetRow::key, row -> dropped));
  }

  @Override
  public void close() {
    database.close();
  }

  private <T> List<T> query(String select, Batches.RowMapper<T> mapper, String... parameters) {
    return read(() -> database.alone(() -> database.query(select, List.of(parameters), mapper)));
  }

  private <T> T read(Database.Query<T> statements) {
    try {
      return statements.run();
    } catch (SQLException failure) {
      throw explain.apply(failure);
    }
  }

  private static RowVersion version(ResultSet row) throws SQLException {
    return new RowVersion(row.getString(1), row.getLong(2), row.getBoolean(3));
  }
}
