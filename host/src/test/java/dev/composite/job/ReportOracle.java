package dev.composite.job;

import static java.util.stream.Collectors.joining;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Function;

/** What a random report must give, worked out from scratch by DuckDB. */
final class ReportOracle implements AutoCloseable {
  /** Each row is its cells, between bars. */
  record Expected(List<String> rows, long failedChecks) {}

  private final RandomReport report;
  private final Connection database = DriverManager.getConnection("jdbc:duckdb:");

  ReportOracle(RandomReport report) throws SQLException {
    this.report = report;
    execute("SET threads = 1");
    // With a dozen rows, planning is nearly all of a query.
    execute("PRAGMA disable_optimizer");
    execute(
        "CREATE MACRO plain(x) AS regexp_replace(CAST(CAST(x AS DECIMAL(28, 6)) AS VARCHAR),"
            + " '\\.?0*$', '')");
  }

  Expected evaluate(ReportHistory history) throws SQLException {
    for (String source : report.sources) {
      load(source, history.rowsOf(source));
    }
    List<String> rows = new ArrayList<>();
    long failedChecks = 0;
    try (Statement statement = database.createStatement();
        ResultSet result = statement.executeQuery(table())) {
      while (result.next()) {
        rows.add(result.getString(1));
        failedChecks += result.getBoolean(2) ? 0 : 1;
      }
    }
    return new Expected(rows.stream().sorted().toList(), failedChecks);
  }

  @Override
  public void close() throws SQLException {
    database.close();
  }

  private void load(String source, List<List<String>> rows) throws SQLException {
    execute(
        "CREATE OR REPLACE TABLE %s (rid TEXT, k TEXT, day DATE, seen DATE, g TEXT, v DECIMAL(18, 4))"
            .formatted(source));
    StringJoiner values = new StringJoiner(", ");
    for (int row = 0; row < rows.size(); row++) {
      values.add(
          "('%s%d', %s)"
              .formatted(
                  source,
                  row,
                  each(rows.get(row), cell -> cell == null ? "NULL" : "'" + cell + "'")));
    }
    if (!rows.isEmpty()) {
      execute("INSERT INTO %s VALUES %s".formatted(source, values));
    }
    if (source.equals("sales") && report.salesAreFiltered) {
      execute("DELETE FROM sales WHERE (v > 1) IS NOT TRUE");
    }
    if (source.equals("rates")) {
      execute(
          "CREATE OR REPLACE TABLE rates AS FROM rates WHERE day IS NOT NULL QUALIFY row_number() OVER (PARTITION BY day%s ORDER BY %sv NULLS LAST) = 1"
              .formatted(
                  report.ratesHaveAKey ? ", k" : "",
                  report.ratesAreRanked ? "seen DESC NULLS LAST, " : ""));
    }
  }

  private String table() {
    RandomReport.Top top = report.top;
    String place =
        top == null
            ? "1"
            : "row_number() OVER (PARTITION BY %s ORDER BY %s %s NULLS LAST, %s)"
                .formatted(
                    top.per().isEmpty() ? "1" : each(top.per(), RandomReport.Column::name),
                    top.by().name(),
                    top.descending() ? "DESC" : "ASC",
                    report.key.isEmpty()
                        ? "1"
                        : each(report.key, column -> column.name() + " NULLS LAST"));
    List<String> shown =
        new ArrayList<>(
            report.columns.stream()
                .filter(column -> !column.hidden())
                .map(ReportOracle::text)
                .toList());
    if (top != null && top.ranked()) {
      shown.add("place");
    }
    return """
    WITH joined AS MATERIALIZED (SELECT %s FROM %s WHERE %s),
      collapsed AS (%s),
      placed AS (SELECT *, %s AS place FROM collapsed WHERE %s)
    SELECT concat_ws('|', %s), %s FROM placed WHERE place <= %d
    """
        .formatted(
            each(report.columns, this::perRow),
            from(),
            report.where == null ? "TRUE" : report.where.sql(),
            collapsed(),
            place,
            report.having == null ? "TRUE" : report.having.name() + " > 1",
            String.join(", ", shown),
            report.checked == null ? "TRUE" : report.checked.name() + " < 4",
            top == null ? 1 : top.rows());
  }

  private String from() {
    if (report.union) {
      return "(FROM sales UNION ALL FROM parts)";
    }
    StringBuilder sql = new StringBuilder("sales");
    for (String source : report.sources.subList(1, report.sources.size())) {
      sql.append(
          source.equals("parts")
              ? " %s JOIN parts ON sales.k = parts.k".formatted(report.partsJoin)
              : " ASOF %s JOIN rates ON %ssales.day >= rates.day"
                  .formatted(
                      report.ratesJoin, report.ratesHaveAKey ? "sales.k = rates.k AND " : ""));
    }
    return sql.toString();
  }

  private String perRow(RandomReport.Column column) {
    String value = report.field(column.source(), column.field());
    if (column.field().equals("k") && !report.union && report.sources.contains("parts")) {
      value = "CASE WHEN sales.rid IS NULL THEN parts.k ELSE sales.k END";
    }
    return "CASE WHEN %2$s THEN %3$s END AS %1$s, %4$s AS %1$s_row, %5$s AS %1$s_by"
        .formatted(
            column.name(),
            column.where() == null ? "TRUE" : column.where().sql(),
            value,
            report.field(column.source(), "rid"),
            column.by() == null ? "0" : column.by());
  }

  private String collapsed() {
    if (!report.collapses()) {
      return "FROM joined";
    }
    return "SELECT %s FROM (SELECT DISTINCT %s FROM joined) AS keys"
        .formatted(
            each(
                report.columns,
                column ->
                    (column.kind() == null ? "keys." + column.name() : rollup(column))
                        + " AS "
                        + column.name()),
            report.total ? "1" : each(report.key, RandomReport.Column::name));
  }

  /** Each source row counts once, however often the join repeats it. */
  private String rollup(RandomReport.Column column) {
    String aggregate =
        switch (column.kind()) {
          case "first" -> "(list(x ORDER BY by_, x) FILTER (x IS NOT NULL AND by_ IS NOT NULL))[1]";
          case "last" -> "(list(x ORDER BY by_, x) FILTER (x IS NOT NULL AND by_ IS NOT NULL))[-1]";
          case "concat" ->
              "array_to_string(list_transform(list_sort(list(DISTINCT x) FILTER (x IS NOT NULL)),"
                  + " lambda y: plain(y)), ', ')";
          default -> column.kind() + "(x)";
        };
    String sameKey =
        report.key.stream()
            .map(part -> " AND joined.%1$s IS NOT DISTINCT FROM keys.%1$s".formatted(part.name()))
            .collect(joining());
    return "coalesce((SELECT CASE WHEN count(*) > 0 THEN %2$s END FROM (SELECT DISTINCT %1$s_row, joined.%1$s AS x, %1$s_by AS by_ FROM joined WHERE %1$s_row IS NOT NULL%3$s)), %4$s)"
        .formatted(column.name(), aggregate, sameKey, column.defaultsToZero() ? "0" : "NULL");
  }

  private static String text(RandomReport.Column column) {
    boolean isNumber = column.field().equals("v") && !"concat".equals(column.kind());
    return (isNumber ? "coalesce(plain(%s), '')" : "coalesce(%s, '')").formatted(column.name());
  }

  private void execute(String sql) throws SQLException {
    try (Statement statement = database.createStatement()) {
      statement.execute(sql);
    }
  }

  private static <T> String each(List<T> items, Function<T, String> sql) {
    return items.stream().map(sql).collect(joining(", "));
  }
}
