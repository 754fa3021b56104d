package dev.composite.store;

import dev.composite.config.value.FieldNames;
import dev.composite.config.value.Value;
import dev.composite.config.value.ValueJson;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteConnection;
import org.sqlite.core.Codes;

/**
 * {@link CellOrder} for SQLite, as functions in Java: it has no exact numbers, and cannot read a
 * deflated row.
 */
final class SqliteCells {
  private static final int EXPONENT_BIAS = 50_000;

  private SqliteCells() {}

  static CellOrder.Sql column(Handle handle, String alias) {
    define(
        handle,
        "cell_number",
        cell -> CellOrder.number(cell).map(SqliteCells::sortable).orElse(null));
    define(handle, "cell_text", CellOrder::text);
    String arguments = "(cells, %1$s.name, %1$s.loose)".formatted(alias);
    return new CellOrder.Sql(
        " CROSS JOIN (SELECT ? AS name, ? AS loose) AS " + alias,
        "cell_number" + arguments,
        "cell_text" + arguments);
  }

  /** Text that sorts as the numbers do: a sign, an exponent, and the digits. */
  static String sortable(BigDecimal number) {
    if (number.signum() == 0) {
      return "2";
    }
    BigDecimal stripped = number.abs().stripTrailingZeros();
    String digits =
        (EXPONENT_BIAS + stripped.precision() - stripped.scale())
            + stripped.unscaledValue().toString();
    if (number.signum() > 0) {
      return "3" + digits;
    }
    StringBuilder inverted = new StringBuilder("1");
    digits.chars().forEach(digit -> inverted.append('9' - digit));
    return inverted.append('~').toString();
  }

  private static void define(
      Handle handle, String name, Function<String, @Nullable String> ofCell) {
    StatementBatch.unchecked(
        () -> {
          org.sqlite.Function.create(
              handle.getConnection().unwrap(SQLiteConnection.class),
              name,
              new CellFunction(ofCell),
              org.sqlite.Function.FLAG_DETERMINISTIC);
          return true;
        });
  }

  /** By its name or else by that name's loosest spelling, unless that is empty. */
  private static @Nullable Value find(Map<String, Value> cells, String name, String loose) {
    if (cells.containsKey(name) || loose.isEmpty()) {
      return cells.get(name);
    }
    Predicate<String> isMeant = other -> FieldNames.loosest(other).equals(loose);
    return cells.keySet().stream().filter(isMeant).findFirst().map(cells::get).orElse(null);
  }

  private static final class CellFunction extends org.sqlite.Function {
    private final Function<String, @Nullable String> ofCell;

    CellFunction(Function<String, @Nullable String> ofCell) {
      this.ofCell = ofCell;
    }

    @Override
    protected void xFunc() throws SQLException {
      String row =
          value_type(0) == Codes.SQLITE_BLOB ? LongTexts.inflate(value_blob(0)) : value_text(0);
      Value cell = find(ValueJson.parseObject(row), value_text(1), value_text(2));
      String result = cell == null ? null : ofCell.apply(cell.text());
      if (result != null) {
        result(result);
      } else {
        result();
      }
    }
  }
}
