package dev.composite.connectors.jdbc;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Some rows as an array of text for each column, in a PostgreSQL statement. A column whose cells
 * are all the same, as a window's versions are, travels as one of them.
 */
final class ColumnArrays {
  private final int rows;
  private final List<@Nullable String[]> columns = new ArrayList<>();

  /** There must be a row. */
  ColumnArrays(List<List<@Nullable Object>> cells) {
    rows = cells.size();
    for (int column = 0; column < cells.get(0).size(); column++) {
      columns.add(texts(cells, column));
    }
  }

  /** An expression for each column, in the order of their parameters. */
  List<String> expressions() {
    return columns.stream()
        .map(
            texts ->
                texts.length == 1
                    ? "array_fill(CAST(? AS text), ARRAY[CAST(? AS integer)])"
                    : "CAST(? AS text[])")
        .toList();
  }

  /** Prepares a statement whose first parameters are those of the expressions. */
  PreparedStatement prepare(Connection connection, String sql, Object... following)
      throws SQLException {
    PreparedStatement statement = connection.prepareStatement(sql);
    int position = 0;
    for (@Nullable String[] texts : columns) {
      if (texts.length == 1) {
        statement.setString(++position, texts[0]);
        statement.setInt(++position, rows);
      } else {
        statement.setArray(++position, connection.createArrayOf("text", texts));
      }
    }
    for (Object parameter : following) {
      statement.setObject(++position, parameter);
    }
    return statement;
  }

  private static @Nullable String[] texts(List<List<@Nullable Object>> cells, int column) {
    Object first = cells.get(0).get(column);
    boolean isUniform = cells.stream().allMatch(row -> Objects.equals(row.get(column), first));
    @Nullable String[] texts = new String[isUniform ? 1 : cells.size()];
    Arrays.setAll(texts, row -> Objects.toString(cells.get(row).get(column), null));
    return texts;
  }
}
