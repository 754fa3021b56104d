package dev.composite.connectors.jdbc;

import dev.composite.spi.TargetLayout;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A bound table that is ready for rows.
 *
 * @param unwritable for each of the mapped columns that has no column in the table, by its index,
 *     why not
 */
record TableShape(
    ExistingTable table,
    ExistingTable events,
    TargetLayout layout,
    Map<Integer, String> unwritable) {

  /** The indexes of the mapped columns that are written. */
  List<Integer> written() {
    return IntStream.range(0, layout.names().size())
        .filter(index -> !unwritable.containsKey(index))
        .boxed()
        .toList();
  }

  /**
   * Part of a target's shape, so that a table is written again if it holds base64 letters, or money
   * whose point was taken for a thousands separator.
   */
  String notations() {
    List<TableColumn> columns = written().stream().map(this::columnOf).toList();
    return (columns.stream().anyMatch(TableColumn::isBinary) ? " bytes" : "")
        + (columns.stream().anyMatch(column -> column.money() != null) ? " money" : "");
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

  TableColumn columnOf(int index) {
    return table.get(layout.names().get(index));
  }
}
