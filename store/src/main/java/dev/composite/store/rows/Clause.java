package dev.composite.store.rows;

import static java.util.stream.Collectors.joining;

import java.util.List;

/** SQL, and its parameters. */
record Clause(String sql, List<Object> arguments) {
  static final Clause ALWAYS = of("TRUE");

  static Clause of(String sql, Object... arguments) {
    return new Clause(sql, List.of(arguments));
  }

  static Clause join(String operator, List<Clause> clauses) {
    return new Clause(
        clauses.stream().map(Clause::sql).collect(joining(operator, "(", ")")),
        clauses.stream().flatMap(clause -> clause.arguments().stream()).toList());
  }
}
