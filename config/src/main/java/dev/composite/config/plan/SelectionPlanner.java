package dev.composite.config.plan;

import static java.util.Objects.requireNonNullElse;

import dev.composite.config.definition.Definition;
import dev.composite.config.definition.Place;
import dev.composite.config.definition.ProblemCode;
import dev.composite.config.definition.Problems;
import dev.composite.config.plan.OutputPlan.ColumnInput;
import dev.composite.config.plan.OutputPlan.OutputColumn;
import dev.composite.config.value.Coercion;
import dev.composite.config.value.ValueType;
import dev.composite.formula.Formula;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Checks {@code having}, {@code top} and {@code checks}.
 *
 * @param names binds a name that is written at a place
 */
record SelectionPlanner(
    Definition definition, BiFunction<String, Place, ColumnInput> names, Problems problems) {
  private static final Place TOP = Place.of("top");
  private static final int MOST_TOP_ROWS = 100_000;
  private static final Pattern DIRECTION = Pattern.compile("(?is)(.+?)[\\s:]+(asc|desc)");

  Selection plan(List<OutputColumn> columns, List<OutputPlan.KeyPart> key) {
    String having = definition.having();
    Definition.Top top = definition.top();
    return new Selection(
        having == null ? null : condition("having", having, Place.of("having")),
        top == null ? null : planTop(top, columns, key),
        planChecks());
  }

  private List<OutputColumn> planChecks() {
    List<OutputColumn> checks = new ArrayList<>();
    Set<String> taken = new HashSet<>();
    for (Definition.Check check : definition.checks()) {
      Place place = Place.of("checks").at(checks.size());
      String name = requireNonNullElse(check.name(), "");
      if (name.isBlank()) {
        problems.missing(place.at("name"), "This check has no name. Add `name`.");
      } else if (!taken.add(name)) {
        problems.invalid(
            place.at("name"),
            "There is already a check `" + name + "`. Give this one another name.");
      }
      if (check.assertion() == null) {
        problems.missing(
            place.at("assert"),
            "This check says nothing. Add `assert`, as in `assert: amount >= 0`.");
      }
      checks.add(
          condition(name, requireNonNullElse(check.assertion(), "TRUE"), place.at("assert")));
    }
    return List.copyOf(checks);
  }

  private OutputColumn condition(String name, String text, Place place) {
    Formula formula =
        requireNonNullElse(Parsing.formula(text, place, problems), RowFormulas.ONE.formula());
    AggregateCheck.ofCondition(formula, place, problems);
    List<ColumnInput> inputs =
        formula.names().stream().map(read -> names.apply(read, place)).toList();
    return new OutputColumn(name, formula, inputs, ValueType.BOOLEAN, true);
  }

  private Selection.TopRows planTop(
      Definition.Top top, List<OutputColumn> columns, List<OutputPlan.KeyPart> key) {
    long rows = requireNonNullElse(top.rows(), 0L);
    if (rows < 1 || rows > MOST_TOP_ROWS) {
      problems.invalid(
          TOP.at("rows"), "Say how many rows to keep, from 1 to 100,000, as in `rows: 3`.");
    }
    if (top.by().isEmpty()) {
      problems.missing(TOP.at("by"), "Say which rows come first, as in `by: [revenue desc]`.");
    }
    List<String> taken = columns.stream().map(OutputColumn::name).toList();
    String rank = top.rank();
    if (rank != null && (rank.isBlank() || taken.contains(rank))) {
      problems.add(
          TOP.at("rank"),
          ProblemCode.DUPLICATE_COLUMN,
          "`rank` adds a column. Give it a name that no other has.");
    }
    return new Selection.TopRows(
        (int) Math.min(rows, MOST_TOP_ROWS),
        top.per().stream().map(name -> part(name, key)).toList(),
        top.by().stream().map(written -> order(written, taken)).toList(),
        rank);
  }

  private Selection.GroupPart part(String name, List<OutputPlan.KeyPart> key) {
    ColumnInput input = names.apply(name, TOP.at("per"));
    return new Selection.GroupPart(
        input,
        key.stream()
            .filter(
                part ->
                    input.equals(new ColumnInput(ColumnInput.InputSource.COLUMN, part.column())))
            .map(OutputPlan.KeyPart::coercion)
            .findFirst()
            .orElse(Coercion.STRING));
  }

  private Selection.SortColumn order(String written, List<String> columns) {
    Matcher parts = DIRECTION.matcher(written);
    boolean directed = !columns.contains(written) && parts.matches();
    return new Selection.SortColumn(
        names.apply(directed ? parts.group(1) : written, TOP.at("by")),
        directed && parts.group(2).equalsIgnoreCase("desc"));
  }
}
