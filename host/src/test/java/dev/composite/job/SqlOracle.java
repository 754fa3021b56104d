package dev.composite.job;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.composite.job.RandomDefinition.Column;
import dev.composite.job.RandomDefinition.Entry;
import dev.composite.job.RandomDefinition.Field;
import dev.composite.job.RandomDefinition.SharedKey;
import dev.composite.job.RandomDefinition.Source;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** What a random definition must give, worked out from scratch by DuckDB with plain SQL joins. */
final class SqlOracle implements AutoCloseable {
  /** Stands in a cell for a failure, which the table shows as an empty cell and an error. */
  private static final String FAILED = "#failed";

  /** The rows; and for each entry, its keys or, where rows are listed, one blank for each. */
  record Expected(List<List<String>> rows, Map<String, List<String>> entries) {}

  private final RandomDefinition definition;
  private final Connection database = DriverManager.getConnection("jdbc:duckdb:");

  SqlOracle(RandomDefinition definition) throws SQLException {
    this.definition = definition;
    execute("SET threads = 1");
    // With a dozen rows, planning is nearly all of a query.
    execute("PRAGMA disable_optimizer");
    execute("CREATE MACRO num(x) AS try_cast(trim(x) AS DECIMAL(18, 4))");
    execute("CREATE MACRO bad(x) AS x IS NOT NULL AND num(x) IS NULL");
    execute(
        "CREATE MACRO plain(x) AS regexp_replace(CAST(CAST(x AS DECIMAL(28, 6)) AS VARCHAR),"
            + " '\\.?0*$', '')");
    execute("CREATE MACRO as_string(x) AS nullif(lower(trim(x)), '')");
    execute("CREATE MACRO as_numeric(x) AS coalesce(plain(num(x)), as_string(x))");
    execute("CREATE MACRO as_exact(x) AS x");
    execute(
        "CREATE MACRO times(x, y) AS CASE WHEN x IS NULL OR y IS NULL THEN NULL WHEN bad(x) OR bad(y) THEN '%s' ELSE plain(num(x) * num(y)) END"
            .formatted(FAILED));
  }

  Expected evaluate(RandomHistory history) throws SQLException {
    Map<String, List<String>> entries = new TreeMap<>();
    for (Source source : definition.sources) {
      load(source, history.rowsOf(source));
      addSourceEntries(source, entries);
    }
    addMissingFields(entries);
    for (SharedKey shared : definition.sharedKeys) {
      addKeyEntries(shared, entries);
    }
    List<List<String>> rows = query(tableSql());
    for (List<String> row : rows) {
      for (int column = 0; column < row.size(); column++) {
        if (row.get(column).equals(FAILED)) {
          row.set(column, "");
          entries
              .computeIfAbsent("EXPRESSION_ERROR c" + column, unused -> new ArrayList<>())
              .add("");
        }
      }
    }
    entries.replaceAll((entry, keys) -> comparable(keys));
    return new Expected(rows, entries);
  }

  /**
   * The parts of a composite key are listed in the match's order or the table key's, as the plan
   * has it.
   */
  static List<String> comparable(List<String> keys) {
    return keys.stream()
        .map(key -> Arrays.stream(key.split(", ", -1)).sorted().collect(joining(", ")))
        .sorted()
        .toList();
  }

  @Override
  public void close() throws SQLException {
    database.close();
  }

  private void load(Source source, List<List<String>> rows) throws SQLException {
    int index = source.index();
    execute(
        "CREATE OR REPLACE TABLE file%d (line INT, %s)"
            .formatted(index, each(RandomHistory.FIELDS, field -> field + " VARCHAR", ", ")));
    StringJoiner values = new StringJoiner(", ");
    for (int line = 0; line < rows.size(); line++) {
      values.add(
          "(%d, %s)"
              .formatted(
                  line,
                  each(rows.get(line), cell -> cell.isEmpty() ? "NULL" : "'" + cell + "'", ", ")));
    }
    if (!rows.isEmpty()) {
      execute("INSERT INTO file%d VALUES %s".formatted(index, values));
    }
    execute("CREATE OR REPLACE TABLE written%1$d AS SELECT * FROM file%1$d".formatted(index));
    if (source.filtered()) {
      execute("DELETE FROM file%d WHERE g = 'z'".formatted(index));
    }
    String identity =
        definition.dedup.equals("content-hash")
            ? "CAST([" + String.join(", ", RandomHistory.FIELDS) + "] AS VARCHAR)"
            : "'" + index + "/' || line";
    execute(
        "CREATE OR REPLACE TABLE s%d AS SELECT *, %s AS rid, %d AS source, %s AS ranked FROM file%d %s"
            .formatted(
                index,
                identity,
                index,
                source.ranked() ? "seen" : "CAST(NULL AS VARCHAR)",
                index,
                source.keyed()
                    ? "WHERE id IS NOT NULL QUALIFY row_number() OVER (PARTITION BY id ORDER BY"
                        + " line DESC) = 1"
                    : ""));
  }

  private void addSourceEntries(Source source, Map<String, List<String>> entries)
      throws SQLException {
    String alias = "s" + source.index();
    if (source.keyed()) {
      list(
          entries,
          "BAD_RECORD " + alias,
          "SELECT '' FROM file" + source.index() + " WHERE id IS NULL");
      list(
          entries,
          "DUPLICATE_KEYS " + alias,
          "SELECT id FROM file"
              + source.index()
              + " WHERE id IS NOT NULL GROUP BY id HAVING count(*) > 1");
    }
    StringJoiner empty = new StringJoiner(" OR ").add("FALSE");
    StringJoiner invalid = new StringJoiner(" OR ").add("FALSE");
    for (Entry entry : definition.entries) {
      for (Field field : entry.fields()) {
        if (field.source() == source.index()) {
          empty.add(
              definition.matchesEmpty
                  ? "FALSE"
                  : "as_%s(%s) IS NULL".formatted(entry.coerce(), field));
          invalid.add(entry.coerce().equals("numeric") ? "bad(as_string(" + field + "))" : "FALSE");
        }
      }
    }
    list(entries, "EMPTY_KEYS " + alias, "SELECT '' FROM " + alias + " WHERE " + empty);
    list(entries, "INVALID_KEY " + alias, "SELECT '' FROM " + alias + " WHERE " + invalid);
  }

  /**
   * A CSV file has the fields of its header, and a JSON file those that any of its records has. One
   * is missed if the definition uses it, or another source of a union has it.
   */
  private void addMissingFields(Map<String, List<String>> entries) throws SQLException {
    for (String field : RandomHistory.FIELDS) {
      Function<Source, String> has =
          source ->
              source.json()
                  ? "(SELECT count(%s) > 0 FROM written%d)".formatted(field, source.index())
                  : "TRUE";
      for (Source source : definition.sources) {
        if (!source.json() || !(definition.union || definition.uses(source, field))) {
          continue;
        }
        list(
            entries,
            "MISSING_FIELD s" + source.index() + field,
            "SELECT '' FROM written%d WHERE NOT %s AND (%s) LIMIT 1"
                .formatted(
                    source.index(),
                    has.apply(source),
                    definition.uses(source, field)
                        ? "TRUE"
                        : each(definition.sources, has, " OR ")));
      }
    }
  }

  private void addKeyEntries(SharedKey shared, Map<String, List<String>> entries)
      throws SQLException {
    int first = Collections.min(shared.members().keySet());
    int leftSource =
        shared.entries().stream()
            .mapToInt(entry -> entry.fields().get(0).source())
            .min()
            .orElseThrow();
    Map<Integer, String> keysOfSides = new TreeMap<>();
    keysOfSides.put(
        leftSource,
        keys(
            each(shared.entries(), entry -> matchKey(before(first, entry), entry), " || ', ' || "),
            joined(first)));
    shared
        .members()
        .forEach(
            (source, fields) ->
                keysOfSides.put(
                    source,
                    keys(
                        each(
                            shared.entries(),
                            entry ->
                                matchKey(
                                    List.of(fields.get(shared.entries().indexOf(entry))), entry),
                            " || ', ' || "),
                        "s" + source)));
    String allKeys = String.join(" UNION ", keysOfSides.values());
    for (Map.Entry<Integer, String> side : keysOfSides.entrySet()) {
      int source = side.getKey();
      list(entries, "UNMATCHED_KEYS s" + source, "(" + allKeys + ") EXCEPT " + side.getValue());
      if (definition.sources.get(source).unique() && (source >= first || first == 1)) {
        list(
            entries,
            "KEY_NOT_UNIQUE s" + source,
            "SELECT label FROM " + side.getValue() + " GROUP BY label HAVING count(*) > 1");
      }
    }
  }

  private static String keys(String label, String from) {
    return "(SELECT label FROM (SELECT %s AS label FROM %s) WHERE label IS NOT NULL)"
        .formatted(label, from);
  }

  /** The first sources, joined from left to right. */
  private String joined(int count) {
    StringBuilder sql = new StringBuilder("s0");
    for (Source source : definition.sources.subList(1, count)) {
      StringJoiner conditions = new StringJoiner(" AND ");
      for (Entry entry : definition.entries) {
        List<Field> own =
            entry.fields().stream().filter(field -> field.source() == source.index()).toList();
        if (!own.isEmpty() && !before(source.index(), entry).isEmpty()) {
          conditions.add(
              matchKey(before(source.index(), entry), entry) + " = " + matchKey(own, entry));
        }
      }
      sql.append(" %s JOIN s%d ON %s".formatted(source.join(), source.index(), conditions));
    }
    return sql.toString();
  }

  private static List<Field> before(int source, Entry entry) {
    return entry.fields().stream().filter(field -> field.source() < source).toList();
  }

  /** Null where the row matches nothing. */
  private String matchKey(List<Field> fields, Entry entry) {
    return firstPresent(
        fields,
        field ->
            "CASE WHEN %s THEN NULL ELSE coalesce(as_%s(%s), %s) END"
                .formatted(
                    entry.coerce().equals("numeric") ? "bad(as_string(" + field + "))" : "FALSE",
                    entry.coerce(),
                    field,
                    definition.matchesEmpty ? "'(empty)'" : "NULL"));
  }

  private static String firstPresent(List<Field> fields, Function<Field, String> value) {
    return "CASE "
        + each(
            fields,
            field -> "WHEN s" + field.source() + ".rid IS NOT NULL THEN " + value.apply(field),
            " ")
        + " END";
  }

  private String tableSql() {
    String from =
        definition.union
            ? "("
                + each(
                    definition.sources, source -> "SELECT * FROM s" + source.index(), " UNION ALL ")
                + ")"
            : joined(definition.sources.size());
    String perRow =
        each(
            definition.columns,
            column ->
                "%s AS %s, %s AS %s_row, %s AS %s_whole"
                    .formatted(
                        value(column),
                        column.name(),
                        rowIdentity(column),
                        column.name(),
                        isWhole(column),
                        column.name()),
            ", ");
    String rows =
        "SELECT %s AS output_key, %s, row_number() OVER (ORDER BY %s) AS place FROM %s"
            .formatted(outputKey(), perRow, winnerOrder(), from);
    return "WITH joined AS MATERIALIZED (%s) SELECT %s FROM (SELECT * FROM joined QUALIFY row_number() OVER (PARTITION BY output_key ORDER BY place) = 1) AS winner"
        .formatted(rows, each(definition.columns, SqlOracle::cell, ", "));
  }

  private String outputKey() {
    if (definition.key.isEmpty()) {
      return definition.union
          ? "rid"
          : "CAST(["
              + each(definition.sources, source -> "s" + source.index() + ".rid", ", ")
              + "] AS VARCHAR)";
    }
    return each(
        definition.key,
        column ->
            "coalesce(as_%s(%s), '~')"
                .formatted(
                    entriesNaming(column).stream().map(Entry::coerce).findFirst().orElse("string"),
                    value(column)),
        " || '|' || ");
  }

  private String winnerOrder() {
    List<String> copies =
        Stream.of("copy", "formula")
            .flatMap(
                kind -> definition.columns.stream().filter(column -> column.kind().equals(kind)))
            .map(
                column ->
                    column.kind().equals("copy")
                        ? value(column)
                        : column.fields().get(0).toString())
            .toList();
    String recency =
        definition.union
            ? "ranked DESC NULLS LAST, source"
            : each(
                definition.sources,
                source -> "s" + source.index() + ".ranked DESC NULLS LAST",
                ", ");
    return recency
        + ", "
        + each(
            copies,
            copy ->
                "num(%1$s) NULLS LAST, CASE WHEN num(%1$s) IS NULL THEN %1$s END NULLS LAST"
                    .formatted(copy),
            ", ")
        + ", "
        + String.join(", ", copies);
  }

  private String value(Column column) {
    Field field = column.fields().get(0);
    List<Entry> naming = definition.key.contains(column) ? entriesNaming(column) : List.of();
    if (!naming.isEmpty()) {
      Map<Integer, Field> bySource = new TreeMap<>();
      naming.stream()
          .filter(entry -> entry.coerce().equals(naming.get(0).coerce()))
          .flatMap(entry -> entry.fields().stream())
          .forEach(equal -> bySource.putIfAbsent(equal.source(), equal));
      return firstPresent(List.copyOf(bySource.values()), Field::toString);
    }
    return switch (column.kind()) {
      case "formula" -> "times(" + field + ", '2')";
      case "rows" -> "'1'";
      default ->
          column.fields().size() == 1
              ? field.toString()
              : "times(" + field + ", " + column.fields().get(1) + ")";
    };
  }

  private List<Entry> entriesNaming(Column column) {
    return definition.entries.stream()
        .filter(entry -> entry.fields().contains(column.fields().get(0)))
        .toList();
  }

  private String rowIdentity(Column column) {
    return definition.union
        ? "rid"
        : "CAST(["
            + each(column.fields(), field -> "s" + field.source() + ".rid", ", ")
            + "] AS VARCHAR)";
  }

  /** Whether the joined row has a row of each source that the column reads. */
  private String isWhole(Column column) {
    if (definition.union) {
      return column.kind().equals("rows") ? "source = " + column.fields().get(0).source() : "TRUE";
    }
    return each(column.fields(), field -> "s" + field.source() + ".rid IS NOT NULL", " AND ");
  }

  private static String cell(Column column) {
    String aggregate =
        switch (column.kind()) {
          case "copy", "formula" -> null;
          case "rows", "count" -> "CAST(count(x) AS VARCHAR)";
          case "count-distinct" -> "CAST(count(DISTINCT x) AS VARCHAR)";
          case "sum" ->
              "CASE WHEN bool_or(bad(x)) THEN '" + FAILED + "' ELSE plain(sum(num(x))) END";
          case "average" ->
              "CASE WHEN bool_or(bad(x)) THEN '"
                  + FAILED
                  + "' ELSE plain(round(avg(num(x)) + 1e-10, 6)) END";
          case "min" -> "(list(x ORDER BY num(x) NULLS LAST, x) FILTER (x IS NOT NULL))[1]";
          case "max" -> "(list(x ORDER BY num(x) NULLS LAST, x) FILTER (x IS NOT NULL))[-1]";
          default -> "string_agg(x, ', ' ORDER BY num(x) NULLS LAST, x)";
        };
    if (aggregate == null) {
      return "winner." + column.name();
    }
    return """
    (SELECT CASE WHEN count(*) = 0 THEN NULL WHEN bool_or(x = '%1$s') THEN '%1$s' ELSE %2$s END
     FROM (SELECT DISTINCT %3$s_row, %3$s AS x FROM joined
           WHERE joined.output_key = winner.output_key AND %3$s_whole))\
    """
        .formatted(FAILED, aggregate, column.name());
  }

  private void list(Map<String, List<String>> entries, String entry, String sql)
      throws SQLException {
    query(sql)
        .forEach(
            row -> entries.computeIfAbsent(entry, unused -> new ArrayList<>()).add(row.get(0)));
  }

  private List<List<String>> query(String sql) throws SQLException {
    List<List<String>> rows = new ArrayList<>();
    try (Statement statement = database.createStatement();
        ResultSet result = statement.executeQuery(sql)) {
      while (result.next()) {
        List<String> row = new ArrayList<>();
        for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
          row.add(requireNonNullElse(result.getString(column), ""));
        }
        rows.add(row);
      }
    }
    return rows;
  }

  private void execute(String sql) throws SQLException {
    try (Statement statement = database.createStatement()) {
      statement.execute(sql);
    }
  }

  private static <T> String each(List<T> items, Function<T, String> sql, String separator) {
    return items.stream().map(sql).collect(joining(separator));
  }
}
