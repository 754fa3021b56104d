package dev.composite.config.table;

import dev.composite.config.value.FieldNames;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Tells which sources feed the cells of a table's rows. It is for one thread. */
public final class CellSources {
  private final List<String> aliases;
  private final Function<String, TableLayout> layoutWithCell;
  private final Map<String, List<TableLayout.ColumnFeed>> feedsByCell = new HashMap<>();

  /** The function gives a layout that has a column for a cell's name, if the table can have one. */
  public CellSources(List<String> aliases, Function<String, TableLayout> layoutWithCell) {
    this.aliases = aliases;
    this.layoutWithCell = layoutWithCell;
  }

  public static CellSources of(TableLayout layout) {
    return new CellSources(layout.aliases(), cell -> layout);
  }

  public List<String> aliases() {
    return aliases;
  }

  /** A bit for each of the {@link #aliases} that feeds any of these cells of a row. */
  public long feeding(Collection<String> cells, TableRow row) {
    long sources = 0;
    for (String cell : cells) {
      for (TableLayout.ColumnFeed feed : feedsByCell.computeIfAbsent(cell, this::feedsOf)) {
        sources |= feed.resolve(row);
      }
    }
    return sources;
  }

  private List<TableLayout.ColumnFeed> feedsOf(String cell) {
    TableLayout layout = layoutWithCell.apply(cell);
    List<String> names = layout.names();
    int column = names.contains(cell) ? names.indexOf(cell) : new FieldNames(names).find(cell);
    return column == FieldNames.ABSENT ? List.of() : layout.columns().get(column).feeds();
  }
}
