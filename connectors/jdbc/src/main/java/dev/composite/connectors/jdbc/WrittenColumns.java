package dev.composite.connectors.jdbc;

import dev.composite.config.value.FieldNames;
import dev.composite.spi.DeliveryContext;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Remembers which columns of a bound table the composite has written, and lists those that it has
 * left behind. The table itself cannot tell them from the app's.
 */
final class WrittenColumns {
  private static final Logger LOG = LoggerFactory.getLogger(WrittenColumns.class);

  private final Database database;
  private final BoundTable target;
  private final DeliveryContext context;
  private List<String> current = List.of();
  private List<String> stale = List.of();

  WrittenColumns(Database database, BoundTable target, DeliveryContext context) {
    this.database = database;
    this.target = target;
    this.context = context;
  }

  /**
   * The columns of a table that were written so far. Where that is not on record although the table
   * was level, one that delivery created still shows those that it began with, before the key.
   */
  List<String> earlier(ExistingTable table) {
    if (!table.isBound()) {
      return List.of();
    }

    boolean showsThem = table.hasOnlyOurRows() && TableDialect.of(database).appendsColumns();
    int key = Collections.indexOfSubList(table.names(), Bookkeeping.OF_A_ROW);
    return context
        .recordedColumns()
        .orElse(showsThem && key > 0 ? table.names().subList(0, key) : List.of());
  }

  /** Once the table has been set up. */
  void record(TableShape shape, List<String> earlier) {
    current = shape.written().stream().map(index -> shape.columnOf(index).name()).toList();
    FieldNames defaults = new FieldNames(List.copyOf(target.defaults().keySet()));
    stale =
        among(shape.table(), earlier).stream()
            .filter(name -> !current.contains(name) && !defaults.has(name))
            .toList();
    if (!stale.isEmpty()) {
      LOG.info("{}: the columns {} are no longer written", target.label(), stale);
    }
    context.recordColumns(current, stale);
  }

  /** Forgets the stale columns that have been dropped. */
  void refresh() throws SQLException {
    if (!stale.isEmpty()) {
      List<String> left = among(new ExistingTable(database, target.name()), stale);
      if (!left.equals(stale)) {
        stale = left;
        context.recordColumns(current, stale);
      }
    }
  }

  private static List<String> among(ExistingTable table, List<String> names) {
    return names.stream()
        .map(table::find)
        .flatMap(Optional::stream)
        .map(TableColumn::name)
        .distinct()
        .toList();
  }
}
