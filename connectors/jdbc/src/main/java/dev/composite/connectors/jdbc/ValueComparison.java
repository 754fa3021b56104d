package dev.composite.connectors.jdbc;

import static java.util.Objects.requireNonNull;

import dev.composite.config.value.Texts;
import dev.composite.config.value.Value;
import dev.composite.config.value.ValueException;
import dev.composite.spi.TargetRow;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Finds the cells of a bound table that are not what writing the store's rows would leave there.
 * Most are equal as text. The database is asked about the rest, since only it knows what its types
 * make of a value.
 */
record ValueComparison(Database database, TableStatements sql) {

  /**
   * For each key whose row differs, the columns that do. Rows that the table lacks are left out.
   *
   * @param compared what is compared of a cell's text
   */
  Map<String, List<String>> differing(List<TargetRow> rows, UnaryOperator<String> compared)
      throws SQLException {
    Map<String, List<String>> differing = new HashMap<>();
    if (rows.isEmpty()) {
      return differing;
    }
    List<Integer> written = sql.shape().written();
    try (Batches batches = new Batches(database)) {
      Map<String, List<Value>> table = database.alone(() -> read(rows));
      for (TargetRow row : rows) {
        List<Value> held = table.getOrDefault(row.key(), List.of());
        List<Value> values = row.values();
        for (int position = 0; position < written.size() && !held.isEmpty(); position++) {
          TableColumn column = sql.shape().columnOf(written.get(position));
          Value value = values.get(written.get(position));
          String sent = compared.apply(SqlTypes.typed(value, column.type(), zone()).text());
          if (!sent.equals(compared.apply(held.get(position).text()))
              && !holds(row.key(), column, value, batches)) {
            differing.computeIfAbsent(row.key(), key -> new ArrayList<>()).add(column.name());
          }
        }
      }
    }
    return differing;
  }

  /**
   * Whether a write has given a row its new version, and left all its values as they were although
   * others were sent. A trigger that only tidies case or spaces has undone nothing.
   *
   * @param before what {@link #read} gave before the write
   */
  boolean anyWasUndone(List<TargetRow> rows, Map<String, List<Value>> before) throws SQLException {
    List<TargetRow> updated =
        rows.stream().filter(row -> !row.removed() && before.containsKey(row.key())).toList();
    Map<String, List<Value>> after = updated.isEmpty() ? Map.of() : read(updated);
    List<TargetRow> unmoved = new ArrayList<>();
    int cells = sql.shape().written().size();
    int version = cells + 1;
    for (TargetRow row : updated) {
      List<Value> earlier = requireNonNull(before.get(row.key()));
      List<Value> later = after.getOrDefault(row.key(), earlier);
      if (!later.get(version).equals(earlier.get(version))
          && later.subList(0, cells).equals(earlier.subList(0, cells))) {
        unmoved.add(row);
      }
    }
    return !differing(unmoved, Texts::fold).isEmpty();
  }

  /** By key: the written columns, and then the key, the version and the sources. */
  Map<String, List<Value>> read(List<TargetRow> rows) throws SQLException {
    try (PreparedStatement select =
        database.connection().prepareStatement(sql.values(rows.size()))) {
      for (int index = 0; index < rows.size(); index++) {
        database.dialect().bind(select, index + 1, rows.get(index).key());
      }
      try (ResultSet result = select.executeQuery()) {
        ResultColumns columns =
            new ResultColumns(result.getMetaData(), database, zone(), ZoneOffset.UTC);
        int key = sql.shape().written().size() + 1;
        Map<String, List<Value>> held = new HashMap<>();
        while (result.next()) {
          held.put(result.getString(key), columns.read(result));
        }
        return held;
      }
    }
  }

  private boolean holds(String key, TableColumn column, Value value, Batches batches)
      throws SQLException {
    TableDialect dialect = TableDialect.of(database);
    Optional<String> condition = dialect.holds(column);
    if (condition.isEmpty()) {
      return false;
    }
    try {
      List<@Nullable Object> parameters =
          Arrays.asList(dialect.parameter(value, column, zone()), key);
      String select = sql.evaluate(condition.get());
      return database
          .alone(() -> batches.query(select, parameters, row -> row.getBoolean(1)))
          .contains(true);
    } catch (ValueException unwritable) {
      return false;
    } catch (SQLException failure) {
      if (database.dialect().faultOf(failure) == Dialect.Fault.ROW) {
        return false;
      }
      throw failure;
    }
  }

  private ZoneId zone() {
    return sql.shape().layout().zone();
  }
}
