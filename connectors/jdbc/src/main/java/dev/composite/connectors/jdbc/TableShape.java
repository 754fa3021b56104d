package dev.composite.connectors.jdbc;

import dev.composite.runtime.deliver.MappedRows;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A bound table that is ready for rows.
 *
 * @param unwritable for each of the mapped columns that has no column in the table, by its index,
 *     why not
 */
record TableShape(
    ExistingTable table, ExistingTable events, MappedRows rows, Map<Integer, String> unwritable) {

  /** The indexes of the mapped columns that are written. */
  List<Integer> written() {
    return IntStream.range(0, rows.names().size())
        .filter(index -> !unwritable.containsKey(index))
        .boxed()
        .toList();
  }

  /** Part of a target's shape, so that a table which holds base64 letters is written again. */
  boolean writesBytes() {
    return written().stream().map(this::columnOf).anyMatch(TableColumn::isBinary);
  }

  /**
   * The table's names for the written columns, and then for the key, the version and the sources.
   */
  List<String> columnsOfARow() {
    return Stream.concat(
            written().stream().map(this::columnOf),
            Stream.of(Bookkeeping.KEY, Bookkeeping.VERSION, Bookkeeping.SOURCES).map(table::get))
        .map(TableColumn::name)
        .toList();
  }

  /**
   * The written columns that are unique and may be empty for a moment. A foreign key would carry
   * that into the app's other rows.
   */
  List<TableColumn> blankable(Database database, String tableName) throws SQLException {
    List<String> parts = database.dialect().nameParts(tableName);
    Set<String> referenced = new HashSet<>();
    try (ResultSet keys =
        database
            .connection()
            .getMetaData()
            .getExportedKeys(null, null, parts.get(parts.size() - 1))) {
      while (keys.next()) {
        referenced.add(database.dialect().identityOf(keys.getString("PKCOLUMN_NAME")));
      }
    }
    return written().stream()
        .map(this::columnOf)
        .filter(column -> column.unique() && !column.required())
        .filter(column -> !referenced.contains(database.dialect().identityOf(column.name())))
        .toList();
  }

  TableColumn columnOf(int index) {
    return table.get(rows.names().get(index));
  }
}
