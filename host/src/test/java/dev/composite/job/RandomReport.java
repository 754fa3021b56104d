package dev.composite.job;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/**
 * A random definition that shapes its table. Each choice is kept as YAML and as SQL. The sources
 * are sales, perhaps parts that they are joined or stacked with, and perhaps rates that are looked
 * up by day.
 */
final class RandomReport {
  enum Expansion {
    NONE,
    UNNEST,
    UNPIVOT
  }

  /** One condition in both languages. */
  record Condition(String formula, String sql) {
    /** For a roll-up, whose cell fails with its condition, which SQL cannot say. */
    Condition unfailing() {
      return new Condition("IFERROR(" + formula + ", FALSE)", sql);
    }
  }

  /** A copy if it has no kind. */
  record Column(
      String name,
      String kind,
      String source,
      String field,
      Condition where,
      String by,
      boolean defaultsToZero,
      boolean hidden) {}

  record Top(int rows, List<Column> per, Column by, boolean descending, boolean ranked) {}

  final List<String> sources = new ArrayList<>(List.of("sales"));
  final Expansion expansion;
  final boolean keyed;
  final boolean union;
  final String partsJoin;
  final String ratesJoin;
  final boolean ratesHaveAKey;
  final boolean ratesAreRanked;
  final boolean salesAreFiltered;
  final boolean total;
  final Condition where;
  final List<Column> key = new ArrayList<>();
  final List<Column> columns = new ArrayList<>();
  final Column having;
  final Column checked;
  final Top top;
  private final Random random;

  RandomReport(Random random) {
    this.random = random;
    union = chance(7);
    List<String> others =
        new ArrayList<>(
            union
                ? List.of("parts")
                : pick(
                    List.of(
                        List.of(),
                        List.of("parts"),
                        List.of("rates"),
                        List.of("parts", "rates"),
                        List.of("rates", "parts"))));
    sources.addAll(others);
    expansion = pick(List.of(Expansion.NONE, Expansion.NONE, Expansion.UNNEST, Expansion.UNPIVOT));
    keyed = !chance(3);
    partsJoin = pick(List.of("inner", "left", "right", "full"));
    ratesJoin = pick(List.of("inner", "left"));
    ratesHaveAKey = !chance(4);
    ratesAreRanked = chance(2);
    salesAreFiltered = chance(4);
    where = chance(2) ? condition() : null;
    total = chance(6);
    if (!total && !chance(6)) {
      pick(List.of(List.of("k"), List.of("k"), List.of("g"), List.of("g", "k")))
          .forEach(field -> key.add(copy("sales", field)));
    }
    List<Column> numbers =
        collapses() ? addRollups() : sources.stream().map(source -> copy(source, "v")).toList();
    having = chance(3) ? pick(numbers) : null;
    checked = chance(3) ? pick(numbers) : null;
    top =
        collapses() && chance(2)
            ? new Top(1 + random.nextInt(3), per(numbers), pick(numbers), chance(2), chance(2))
            : null;
  }

  boolean collapses() {
    return total || !key.isEmpty();
  }

  String fileOf(String source) {
    return source + (source.equals("sales") && expansion == Expansion.UNNEST ? ".json" : ".csv");
  }

  /** As a formula and SQL both name it. */
  String field(String source, String name) {
    return union ? name : source + "." + name;
  }

  String yaml() {
    List<String> lines =
        new ArrayList<>(
            List.of("gate: {fanoutHaltThreshold: 0, removalHaltThreshold: 1}", "sources:"));
    sources.forEach(
        source ->
            lines.add(
                "  - {alias: %s, file: %s, every: 30ms%s}"
                    .formatted(source, fileOf(source), properties(source))));
    if (union) {
      lines.add("union: {}");
    } else if (sources.size() > 1) {
      lines.add("join: {match: " + matches() + "}");
    }
    if (where != null) {
      lines.add("where: '" + where.formula() + "'");
    }
    lines.add(total ? "total: true" : "key: " + names(key));
    lines.add("columns:");
    columns.forEach(column -> lines.add("  - {" + yaml(column) + "}"));
    if (having != null) {
      lines.add("having: " + having.name() + " > 1");
    }
    if (checked != null) {
      lines.add("checks: [{name: small, assert: " + checked.name() + " < 4}]");
    }
    if (top != null) {
      lines.add(
          "top: {rows: %d, per: %s, by: [%s%s]%s}"
              .formatted(
                  top.rows(),
                  names(top.per()),
                  top.by().name(),
                  top.descending() ? " desc" : "",
                  top.ranked() ? ", rank: place" : ""));
    }
    return String.join("\n", lines) + "\n";
  }

  private String properties(String source) {
    return switch (source) {
      case "parts" -> ", key: [id]" + (union ? "" : ", join: " + partsJoin);
      case "rates" ->
          ", key: [id], join: " + ratesJoin + (ratesAreRanked ? ", updatedAt: seen" : "");
      default ->
          (keyed ? ", key: [id]" : "")
              + (salesAreFiltered ? ", where: sales.v > 1" : "")
              + switch (expansion) {
                case NONE -> "";
                case UNNEST ->
                    ", records: data, unnest: lines, compute: {g: sales.lines.g, v: sales.lines.v}";
                case UNPIVOT -> ", unpivot: {keep: [id, k, day], name: g, value: v}";
              };
    };
  }

  private List<String> matches() {
    List<String> entries = new ArrayList<>();
    if (sources.contains("parts")) {
      entries.add("{fields: [sales.k, parts.k]}");
    }
    if (sources.contains("rates")) {
      entries.add("{asOf: [sales.day, rates.day]}");
      if (ratesHaveAKey) {
        entries.add("{fields: [sales.k, rates.k]}");
      }
    }
    return entries;
  }

  private String yaml(Column column) {
    return "name: %s, from: %s".formatted(column.name(), field(column.source(), column.field()))
        + (column.kind() == null ? "" : ", rollup: " + column.kind())
        + ("concat".equals(column.kind()) ? ", distinct: true" : "")
        + (column.where() == null ? "" : ", where: '" + column.where().formula() + "'")
        + (column.by() == null ? "" : ", by: " + column.by())
        + (column.defaultsToZero() ? ", default: 0" : "")
        + (column.hidden() ? ", hidden: true" : "");
  }

  private List<Column> addRollups() {
    List<Column> numbers = new ArrayList<>();
    for (int count = 1 + random.nextInt(4); count > 0; count--) {
      String kind = pick(List.of("sum", "count", "max", "first", "last", "median", "median"));
      String by = kind.endsWith("st") ? field(pick(sources), pick(List.of("day", "v"))) : null;
      numbers.add(
          add(
              kind,
              pick(sources),
              "v",
              chance(3) ? condition().unfailing() : null,
              by,
              chance(4),
              !numbers.isEmpty() && chance(5)));
    }
    if (chance(4)) {
      add(
          "concat",
          pick(sources),
          "v",
          chance(3) ? condition().unfailing() : null,
          null,
          false,
          false);
    }
    return numbers;
  }

  /** A group that is a roll-up has rows move between groups. */
  private List<Column> per(List<Column> numbers) {
    return switch (random.nextInt(3)) {
      case 0 -> List.of();
      case 1 -> key.stream().limit(1).toList();
      default -> List.of(pick(numbers));
    };
  }

  private Condition condition() {
    String one = field(pick(sources), "v");
    String other = field(pick(sources), "v");
    return pick(
        List.of(
            new Condition(one + " > 2", one + " > 2"),
            new Condition("ISBLANK(" + one + ")", one + " IS NULL"),
            new Condition(one + " + " + other + " < 8", one + " + " + other + " < 8"),
            new Condition("6 / " + one + " > 1", "6 / nullif(" + one + ", 0) > 1"),
            new Condition("IN(" + one + ", 1, 3, 5)", one + " IN (1, 3, 5)")));
  }

  private Column copy(String source, String field) {
    return add(null, source, field, null, null, false, false);
  }

  private Column add(
      String kind,
      String source,
      String field,
      Condition condition,
      String by,
      boolean defaultsToZero,
      boolean hidden) {
    Column column =
        new Column(
            "c" + columns.size(), kind, source, field, condition, by, defaultsToZero, hidden);
    columns.add(column);
    return column;
  }

  private static List<String> names(List<Column> columns) {
    return columns.stream().map(Column::name).toList();
  }

  private boolean chance(int oneIn) {
    return random.nextInt(oneIn) == 0;
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
