package dev.composite.connectors.jdbc;

import static java.util.stream.Collectors.joining;

import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * The columns of a relation called sent, which are text, as some columns of a PostgreSQL table.
 *
 * @param types of all the table's columns, by name
 */
record SentColumns(Dialect dialect, List<String> names, Map<String, String> types) {
  /**
   * A cast to a type with a length would cut a value short, where an assignment refuses it. So each
   * type is taken without its length, which a domain over a domain would hide.
   */
  private static final String TYPES =
      """
      SELECT attname, format_type(base.oid, -1)
      FROM pg_attribute
      JOIN pg_type AS own ON own.oid = atttypid
      JOIN pg_type AS base ON base.oid = coalesce(nullif(own.typbasetype, 0), own.oid)
      WHERE attrelid = to_regclass(?) AND attnum > 0 AND base.typtype <> 'd'
      """;

  /** Empty if the table has lost one. The app may widen one at any time, so they are not kept. */
  static Optional<SentColumns> of(Database database, String table, List<String> names)
      throws SQLException {
    Map<String, String> types = new HashMap<>();
    database
        .texts(TYPES, database.dialect().quoteTable(table))
        .forEach(column -> types.put(column.get(0), column.get(1)));
    return Optional.of(new SentColumns(database.dialect(), names, types))
        .filter(all -> types.keySet().containsAll(names));
  }

  /** The select list that makes them of an array each. */
  String unnesting(List<String> arrays) {
    return IntStream.range(0, names.size())
        .mapToObj(at -> "unnest(%s) AS %s".formatted(arrays.get(at), dialect.quote(names.get(at))))
        .collect(joining(", "));
  }

  String cast(String name) {
    return "CAST(sent.%s AS %s)".formatted(dialect.quote(name), types.get(name));
  }

  String casts() {
    return names.stream().map(this::cast).collect(joining(", "));
  }

  String assigning(List<String> some) {
    return some.stream()
        .map(name -> dialect.quote(name) + " = " + cast(name))
        .collect(joining(", "));
  }
}
