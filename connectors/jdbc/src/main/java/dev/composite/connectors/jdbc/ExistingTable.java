package dev.composite.connectors.jdbc;

import dev.composite.config.value.FieldNames;
import dev.composite.spi.ConnectorException;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** A table as the database describes it. One without columns does not exist. */
final class ExistingTable {
  private final List<TableColumn> columns;
  private final FieldNames names;

  ExistingTable(Database database, String name) throws SQLException {
    columns = TableDialect.of(database).describe(name);
    names = new FieldNames(columns.stream().map(TableColumn::name).toList());
  }

  boolean exists() {
    return !columns.isEmpty();
  }

  List<TableColumn> columns() {
    return columns;
  }

  List<String> names() {
    return names.names();
  }

  /** The column with this name or, if only one fits, with this name in another case. */
  Optional<TableColumn> find(String name) {
    return names.has(name) ? Optional.of(columns.get(names.find(name))) : Optional.empty();
  }

  TableColumn get(String name) {
    return find(name)
        .orElseThrow(
            () ->
                ConnectorException.misconfigured(
                    "Its column `" + name + "` was dropped while the table was being set up."));
  }

  /** Whether rows have been, or are about to be, delivered to it. */
  boolean isBound() {
    return find(Bookkeeping.KEY).isPresent();
  }

  /** Whether every row is the composite's. In an app's own table, {@code _key} may be empty. */
  boolean hasOnlyOurRows() {
    return find(Bookkeeping.KEY).filter(TableColumn::required).isPresent();
  }
}
