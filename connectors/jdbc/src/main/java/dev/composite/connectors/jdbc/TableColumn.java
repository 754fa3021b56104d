package dev.composite.connectors.jdbc;

import dev.composite.config.value.FieldType;
import dev.composite.config.value.Texts;
import dev.composite.config.value.Value;
import dev.composite.config.value.ValueException;
import dev.composite.config.value.ValueType;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A column that a table has.
 *
 * @param typeName the declared type in lower case
 * @param required whether an insert that leaves it out fails
 * @param unique whether it has an index of its own that is unique, or any in a partitioned table
 * @param money null unless it holds PostgreSQL's money
 */
record TableColumn(
    String name,
    String declaredType,
    String typeName,
    FieldType type,
    boolean isBinary,
    boolean required,
    boolean generated,
    boolean unique,
    @Nullable Money money) {

  /** From a catalog query that gives a column's name and type, and then the three flags. */
  static TableColumn read(ResultSet row) throws SQLException {
    String typeName = row.getString(2).toLowerCase(Locale.ROOT);
    return new TableColumn(
        row.getString(1),
        row.getString(2),
        typeName,
        SqlTypes.of(typeName),
        SqlTypes.isBinary(typeName),
        row.getBoolean(3),
        row.getBoolean(4),
        row.getBoolean(5),
        null);
  }

  TableColumn holding(Money form) {
    return new TableColumn(
        name, declaredType, typeName, type, isBinary, required, generated, unique, form);
  }

  boolean isOneBit() {
    return typeName.equals("bit(1)");
  }

  /** The value as this column's type. Text stays as it is, for the database to read. */
  Value convert(Value value, ZoneId zone) {
    if (type == FieldType.BOOLEAN && SqlTypes.isOtherNumber(value)) {
      throw new ValueException(Texts.quote(value.text()) + " is not true or false");
    }
    return ValueType.of(type).convert(value, zone);
  }
}
