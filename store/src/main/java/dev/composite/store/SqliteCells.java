package dev.composite.store;

import dev.composite.config.value.FieldNames;
import dev.composite.config.value.Value;
import dev.composite.config.value.ValueJson;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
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

  private static final class CellFunction extends org.sqlite.Function {
    private final Function<String, @Nullable String> ofCell;

    CellFunction(Function<String, @Nullable String> ofCell) {
      this.ofCell = ofCell;
    }

    @Override
    protected void xFunc() throws SQLException {
      String row =
          value_type(0) == Codes.SQLITE_BLOB ? LongTexts.inflate(value_blob(0)) : value_text(0);
      Map<String, Value> cells = ValueJson.parseObject(row);
      String loose = value_text(2);
      Optional<String> result =
          Optional.ofNullable(cells.get(value_text(1)))
              .or(
                  () ->
                      cells.keySet().stream()
                          .filter(
                              name -> !loose.isEmpty() && FieldNames.loosest(name).equals(loose))
                          .findFirst()
                          .map(cells::get))
              .map(cell -> ofCell.apply(cell.text()));
      if (result.isPresent()) {
        result(result.get());
      } else {
        result();
      }
    }
  }
}
