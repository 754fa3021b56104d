package dev.composite.connectors.jdbc;

import static java.util.Objects.requireNonNullElse;

import dev.composite.config.value.FieldNames;
import dev.composite.config.value.FieldType;
import dev.composite.config.value.UniqueNames;
import dev.composite.config.value.Value;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The columns of a query's result, and how to read a row of it. */
final class ResultColumns {
  private final Dialect dialect;
  private final List<ZoneId> zones = new ArrayList<>();
  private final FieldNames names;
  private final List<String> typeNames = new ArrayList<>();
  private final List<FieldType> types = new ArrayList<>();
  private final List<Optional<Decoder>> decoders = new ArrayList<>();

  ResultColumns(ResultSetMetaData description, Database database, ZoneId zone, ZoneId sessionZone)
      throws SQLException {
    dialect = database.dialect();
    Set<String> taken = new HashSet<>();
    List<String> labels = new ArrayList<>();
    for (int position = 1; position <= description.getColumnCount(); position++) {
      String label = description.getColumnLabel(position);
      labels.add(UniqueNames.claim(label.isEmpty() ? "column_" + position : label, taken));
      String typeName =
          requireNonNullElse(description.getColumnTypeName(position), "").toLowerCase(Locale.ROOT);
      typeNames.add(typeName);
      zones.add(dialect.isInSessionZone(typeName) ? sessionZone : zone);
      Optional<Decoder> decoder = dialect.decoder(database, description, position);
      decoders.add(decoder);
      types.add(decoder.map(Decoder::type).orElse(SqlTypes.of(typeName)));
    }
    names = new FieldNames(labels);
  }

  FieldNames names() {
    return names;
  }

  Map<String, FieldType> types() {
    Map<String, FieldType> byName = new HashMap<>();
    for (int index = 0; index < types.size(); index++) {
      byName.put(names.names().get(index), types.get(index));
    }
    return byName;
  }

  /** Of the columns that have one, by their names. */
  Map<String, Decoder> decoders() {
    Map<String, Decoder> byName = new HashMap<>();
    for (int index = 0; index < decoders.size(); index++) {
      String name = names.names().get(index);
      decoders.get(index).ifPresent(decoder -> byName.put(name, decoder));
    }
    return byName;
  }

  List<Value> read(ResultSet row) throws SQLException {
    List<Value> values = new ArrayList<>(types.size());
    for (int index = 0; index < types.size(); index++) {
      if (decoders.get(index).isEmpty()) {
        values.add(
            dialect.read(row, index + 1, typeNames.get(index), types.get(index), zones.get(index)));
      } else {
        String text = row.getString(index + 1);
        values.add(text == null ? Value.EMPTY : parse(index, text));
      }
    }
    return values;
  }

  /**
   * What {@link #read} gives for a cell that PostgreSQL writes so, in UTC and with bytes in hex.
   */
  Value parse(int index, String text) {
    Optional<Decoder> decoder = decoders.get(index);
    if (decoder.isPresent()) {
      return decoder.get().fromText().apply(text);
    }
    return SqlTypes.isBinary(typeNames.get(index))
        ? SqlTypes.ofBytes(HexFormat.of().parseHex(text, "\\x".length(), text.length()))
        : SqlTypes.typed(Value.of(text), types.get(index), zones.get(index));
  }
}
