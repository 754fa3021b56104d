package dev.composite.connectors.jdbc;

import static java.util.Objects.requireNonNullElse;

import dev.composite.config.value.FieldType;
import dev.composite.config.value.Numbers;
import dev.composite.config.value.Value;
import dev.composite.spi.TargetRow;
import java.math.BigDecimal;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Has rows give up their unique values for the rest of a transaction. One column of each unique
 * index is emptied or, if it may not be, gets a value that no row has. It is never one that a
 * foreign key refers to, which would carry that into the app's other rows.
 */
final class UniquePlaceholders {
  private final Database database;
  private final TableDialect dialect;
  private final TableStatements sql;
  private final TableShape shape;
  private final DatabaseMetaData catalog;
  private final @Nullable String catalogName;
  private final @Nullable String schemaName;
  private final String tableName;
  private final Set<Integer> nullable = new HashSet<>();

  /** By their indexes among the mapped columns. */
  private final List<Integer> columns;

  UniquePlaceholders(Database database, TableStatements sql) throws SQLException {
    this.database = database;
    this.sql = sql;
    shape = sql.shape();
    dialect = TableDialect.of(database);
    String table = sql.target().name();
    catalog = database.connection().getMetaData();
    List<String> parts = dialect.nameParts(table);
    String qualifier = parts.size() > 1 ? parts.get(0) : null;
    boolean hasSchemas = catalog.supportsSchemasInDataManipulation();
    schemaName = hasSchemas ? qualifier : null;
    catalogName = hasSchemas || qualifier == null ? database.connection().getCatalog() : qualifier;
    tableName = parts.get(parts.size() - 1);
    findNullable();
    columns = dialect.canRollBack(table) ? choose() : List.of();
  }

  boolean isPossible() {
    return !columns.isEmpty();
  }

  void assign(List<TargetRow> rows) throws SQLException {
    try (Batches batches = new Batches(database)) {
      for (int column : columns) {
        IntFunction<@Nullable String> unused = unusedValues(column, rows);
        for (int row = 0; row < rows.size(); row++) {
          batches.add(
              sql.assign(shape.columnOf(column)),
              Arrays.asList(unused.apply(row), rows.get(row).key()));
        }
      }
      batches.flush();
    }
  }

  private IntFunction<@Nullable String> unusedValues(int column, List<TargetRow> rows)
      throws SQLException {
    if (nullable.contains(column)) {
      return row -> null;
    }
    if (shape.columnOf(column).type() == FieldType.TEXT) {
      return row -> "~" + Integer.toString(row, Character.MAX_RADIX);
    }
    String held = database.texts(sql.greatest(shape.columnOf(column))).get(0).get(0);
    BigDecimal greatest =
        rows.stream()
            .map(row -> Numbers.read(row.values().get(column)))
            .filter(Objects::nonNull)
            .reduce(
                requireNonNullElse(Numbers.read(Value.of(held)), BigDecimal.ZERO), BigDecimal::max);
    return row -> greatest.add(BigDecimal.valueOf(row + 1L)).toPlainString();
  }

  private List<Integer> choose() throws SQLException {
    Set<String> referenced =
        names(catalog.getExportedKeys(catalogName, schemaName, tableName), "PKCOLUMN_NAME");
    Set<String> referring =
        names(catalog.getImportedKeys(catalogName, schemaName, tableName), "FKCOLUMN_NAME");
    Set<Integer> chosen = new LinkedHashSet<>();
    for (List<Integer> index : uniqueIndexes()) {
      index.stream()
          .filter(column -> !referenced.contains(identityOf(column)))
          .filter(column -> nullable.contains(column) || hasSpareValues(column, referring))
          .max(
              Comparator.<Integer, Boolean>comparing(nullable::contains)
                  .thenComparing(index::indexOf))
          .ifPresent(chosen::add);
    }
    return List.copyOf(chosen);
  }

  /** The written columns of each, also those inside an expression such as {@code lower(email)}. */
  private List<List<Integer>> uniqueIndexes() throws SQLException {
    Map<String, List<Integer>> indexes = new HashMap<>();
    try (ResultSet parts = catalog.getIndexInfo(catalogName, schemaName, tableName, true, true)) {
      while (parts.next()) {
        String part = requireNonNullElse(parts.getString("COLUMN_NAME"), "");
        if (!parts.getBoolean("NON_UNIQUE")) {
          indexes
              .computeIfAbsent(parts.getString("INDEX_NAME"), name -> new ArrayList<>())
              .addAll(shape.written().stream().filter(column -> isIn(part, column)).toList());
        }
      }
    }
    // SQLite has no index for a primary key that is an integer.
    Set<String> primary = primaryKey();
    indexes.put(
        "",
        shape.written().stream().filter(column -> primary.contains(identityOf(column))).toList());
    return List.copyOf(indexes.values());
  }

  private boolean isIn(String indexPart, int column) {
    String name = Pattern.quote(shape.columnOf(column).name());
    return indexPart.matches("(?s)" + name + "|.*\\(\"?" + name + "\"?[),].*");
  }

  private boolean hasSpareValues(int column, Set<String> referring) {
    TableColumn own = shape.columnOf(column);
    return (own.type().isNumeric() || own.typeName().matches(".*(char|text).*"))
        && !referring.contains(identityOf(column));
  }

  /** SQLite calls a primary key nullable, and yet refuses to empty one that is an integer. */
  private void findNullable() throws SQLException {
    List<Integer> written = shape.written();
    Set<String> primary = primaryKey();
    try (Statement statement = database.connection().createStatement();
        ResultSet none = statement.executeQuery(sql.readNothing())) {
      for (int position = 0; position < written.size(); position++) {
        if (none.getMetaData().isNullable(position + 1) != ResultSetMetaData.columnNoNulls
            && !primary.contains(identityOf(written.get(position)))) {
          nullable.add(written.get(position));
        }
      }
    }
  }

  private Set<String> primaryKey() throws SQLException {
    return names(catalog.getPrimaryKeys(catalogName, schemaName, tableName), "COLUMN_NAME");
  }

  private Set<String> names(ResultSet keys, String label) throws SQLException {
    Set<String> names = new HashSet<>();
    try (keys) {
      while (keys.next()) {
        names.add(dialect.identityOf(keys.getString(label)));
      }
    }
    return names;
  }

  private String identityOf(int column) {
    return dialect.identityOf(shape.columnOf(column).name());
  }
}
