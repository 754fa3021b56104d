package dev.composite.config.plan;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.composite.config.definition.ColumnDefinition;
import dev.composite.config.definition.Definition;
import dev.composite.config.definition.Place;
import dev.composite.config.definition.ProblemCode;
import dev.composite.config.definition.Problems;
import dev.composite.config.plan.OutputPlan.ColumnInput;
import dev.composite.config.plan.OutputPlan.OutputColumn;
import dev.composite.config.value.Coercion;
import dev.composite.config.value.Suggestions;
import dev.composite.config.value.Texts;
import dev.composite.config.value.Value;
import dev.composite.config.value.ValueType;
import dev.composite.formula.Display;
import dev.composite.formula.Formula;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Checks the output columns, and binds the names in them. */
final class OutputPlanner {
  private static final Place COLUMNS = Place.of("columns");
  private static final Formula ITS_INPUT = Formula.reading("input");

  private final Definition definition;
  private final FieldResolver fields;
  private final JoinPlanner join;
  private final List<Shaping> shapings;
  private final Problems problems;
  private final boolean allFields;
  private final List<ColumnDefinition> columns;
  private final List<KeyPlanner.Choice> key;
  private final RowFormulas rowFormulas;
  private final OutputPlan.@Nullable Filter filter;
  private final List<Calculation> picks = new ArrayList<>();
  private final Map<Integer, Integer> pickOfColumn = new HashMap<>();
  private final Map<Integer, Match> matchOfKeyColumn = new HashMap<>();
  private final List<OutputPlan.Rollup> rollups = new ArrayList<>();

  OutputPlanner(
      Definition definition,
      FieldResolver fields,
      JoinPlanner join,
      List<Shaping> shapings,
      Problems problems) {
    this.shapings = shapings;
    this.definition = definition;
    this.fields = fields;
    this.join = join;
    this.problems = problems;
    Definition.Columns declared =
        requireNonNullElse(definition.columns(), new Definition.Columns(false, List.of()));
    KeyPlanner keys = new KeyPlanner(definition, fields, join, problems);
    allFields = declared.all();
    columns = allFields ? keys.impliedColumns() : declared.listed();
    key = keys.choose(columns);
    rowFormulas = new RowFormulas(columns, fields, problems);
    filter = planFilter(definition.where());
  }

  OutputPlan plan() {
    if (columns.stream().allMatch(OutputPlanner::isHidden) && !allFields) {
      problems.add(
          COLUMNS,
          ProblemCode.NO_COLUMNS,
          "The table has no columns. List them under `columns`, or write `columns: all`.");
    }
    // Copies are picked first, because their order breaks ties between rows.
    for (int index = 0; index < columns.size(); index++) {
      checkShape(index);
      AggregateCheck.ofColumn(
          columns.get(index), collapses(), place(index).at("formula"), problems);
      pickIfPerRow(index);
    }
    List<OutputPlan.KeyPart> keyParts = planKey();
    List<OutputColumn> planned =
        IntStream.range(0, columns.size()).mapToObj(this::planColumn).toList();
    Selection selection =
        new SelectionPlanner(
                definition, (name, place) -> bind(name, columns.size(), place), problems)
            .plan(planned, keyParts);
    return new OutputPlan(
        allFields,
        isTotal(),
        filter,
        keyParts,
        recency(),
        List.copyOf(picks),
        List.copyOf(rollups),
        planned,
        selection);
  }

  private boolean isTotal() {
    return Objects.equals(definition.total(), true);
  }

  private boolean collapses() {
    return isTotal() || !key.isEmpty();
  }

  /** A source judges its own rows if the answer cannot depend on what they are joined with. */
  private OutputPlan.@Nullable Filter planFilter(@Nullable String where) {
    if (where == null) {
      return null;
    }
    Calculation condition = rowFormulas.condition(where, columns.size(), Place.of("where"));
    long reads = condition.sources();
    long judgedAt =
        definition.join() == null
            ? fields.allSources()
            : Long.bitCount(reads) == 1 && !join.looksUp(reads) ? reads : 0;
    return new OutputPlan.Filter(condition, allFields || join.isTraced() ? 0 : judgedAt);
  }

  private void checkShape(int index) {
    ColumnDefinition column = columns.get(index);
    Place place = place(index);
    String name = column.name();
    if (name == null || name.isBlank()) {
      problems.missing(place.at("name"), "This column has no name. Add `name`.");
    } else if (namesBefore(index).contains(name)) {
      problems.add(
          place,
          ProblemCode.DUPLICATE_COLUMN,
          "There is already a column `" + name + "`. Give this one another name.");
    }
    if (column.from() == null && column.formula() == null) {
      problems.missing(
          place.at("formula"),
          "This column does not say where its value comes from. Add `from` or `formula`.");
    } else if (column.from() != null && column.formula() != null) {
      problems.add(
          place,
          ProblemCode.CONFLICTING_PROPERTIES,
          "A column has `from` or `formula`, not both. Keep one.");
    }
    RollupPlanner.checkFit(column, place, problems);
    String display = column.display();
    if (display != null && !new Display(display, ZoneOffset.UTC).isValid()) {
      problems.invalid(
          place.at("display"),
          Texts.quote(display) + " is not a pattern such as #,##0.00 or dd/MM/yyyy.");
    }
  }

  private void pickIfPerRow(int index) {
    ColumnDefinition column = columns.get(index);
    boolean isKey = key.stream().anyMatch(part -> part.column() == index);
    if (column.rollup() != null || (column.from() == null && !isKey)) {
      return;
    }
    Calculation pick =
        allFields && definition.join() == null
            ? Calculation.copying(
                fields.ofEverySource(requireNonNull(column.from()), place(index)), null)
            : rowFormulas.plan(index, place(index), type(index));
    if (isKey && column.from() != null && !pick.inputs().isEmpty()) {
      Match equal = join.equalTo(pick.inputs().get(0).slots().get(0));
      if (equal != null) {
        matchOfKeyColumn.put(index, equal);
        pick = Calculation.copying(join.filledFrom(equal), pick.type());
      }
    }
    pickOfColumn.put(index, picks.size());
    picks.add(whenEmpty(index).map(pick::orElse).orElse(pick));
  }

  private List<OutputPlan.KeyPart> planKey() {
    List<OutputPlan.KeyPart> parts = new ArrayList<>();
    List<Match> asMatches = new ArrayList<>();
    for (KeyPlanner.Choice choice : key) {
      Match equal = matchOfKeyColumn.get(choice.column());
      Coercion coercion =
          requireNonNullElse(choice.coercion(), equal == null ? Coercion.STRING : equal.coercion());
      parts.add(
          new OutputPlan.KeyPart(
              requireNonNull(pickOfColumn.get(choice.column())), choice.column(), coercion));
      ColumnDefinition column = columns.get(choice.column());
      if (equal != null && column.type() == null && column.whenEmpty() == null) {
        asMatches.add(new Match(equal.slots(), coercion));
      }
    }
    if (!key.isEmpty() && asMatches.size() == key.size()) {
      join.alignWith(asMatches);
    }
    return parts;
  }

  private OutputColumn planColumn(int index) {
    ColumnDefinition column = columns.get(index);
    Integer pick = pickOfColumn.get(index);
    if (pick != null) {
      return new OutputColumn(
          requireNonNullElse(column.name(), ""),
          ITS_INPUT,
          List.of(new ColumnInput(ColumnInput.InputSource.PICK, pick)),
          null,
          isHidden(column));
    }
    if (column.rollup() != null) {
      OutputPlan.Rollup rollup =
          new RollupPlanner(definition, fields, join, shapings, rowFormulas, filter, problems)
              .plan(column, column.rollup(), index, place(index), collapses());
      new RepeatCheck(fields, join, shapings, problems).check(rollup, place(index).at("formula"));
      rollups.add(rollup);
      return computed(
          index,
          ITS_INPUT,
          List.of(new ColumnInput(ColumnInput.InputSource.ROLLUP, rollups.size() - 1)));
    }
    Place place = place(index).at("formula");
    Formula formula =
        column.formula() == null ? null : Parsing.formula(column.formula(), place, problems);
    return formula == null
        ? computed(index, ITS_INPUT, List.of())
        : computed(
            index,
            formula,
            formula.names().stream().map(read -> bind(read, index, place)).toList());
  }

  private OutputColumn computed(int index, Formula formula, List<ColumnInput> inputs) {
    ColumnDefinition column = columns.get(index);
    return new OutputColumn(
        requireNonNullElse(column.name(), ""),
        whenEmpty(index).map(formula::orElse).orElse(formula),
        inputs,
        type(index),
        isHidden(column));
  }

  private Optional<Value> whenEmpty(int index) {
    return Optional.ofNullable(columns.get(index).whenEmpty())
        .map(text -> Parsing.constant(text, type(index), place(index).at("default"), problems));
  }

  private static boolean isHidden(ColumnDefinition column) {
    return Objects.equals(column.hidden(), true);
  }

  private ColumnInput bind(String name, int column, Place place) {
    List<String> earlier = namesBefore(column);
    if (earlier.contains(name)) {
      return new ColumnInput(ColumnInput.InputSource.COLUMN, earlier.indexOf(name));
    }
    boolean namesAField = allFields && definition.join() == null && !fields.isField(name);
    if (!namesAField && !fields.isField(name) && !name.contains(".")) {
      String mend =
          namesBefore(columns.size()).contains(name)
              ? "Move this column below it."
              : "A field is written alias.field. " + Suggestions.choose(name, earlier);
      String fault =
          column == columns.size() ? "` is not a column. " : "` is not an earlier column. ";
      problems.add(place, ProblemCode.INVALID_FORMULA, "`" + name + fault + mend);
      return new ColumnInput(ColumnInput.InputSource.COLUMN, 0);
    }
    FieldRef field = namesAField ? fields.ofEverySource(name, place) : fields.resolve(name, place);
    Calculation pick =
        Calculation.copying(requireNonNullElse(field, new FieldRef(List.of())), null);
    if (!picks.contains(pick)) {
      picks.add(pick);
    }
    return new ColumnInput(ColumnInput.InputSource.PICK, picks.indexOf(pick));
  }

  /** In a join each source has its turn; in a union the rows of all sources compete at once. */
  private List<FieldRef> recency() {
    List<Slot> slots = new ArrayList<>();
    for (int source = 0; source < definition.sources().size(); source++) {
      String field = definition.sources().get(source).updatedAt();
      if (field != null) {
        slots.add(fields.slot(source, field, Place.of("sources").at(source).at("updatedAt")));
      }
    }
    if (definition.join() == null && !slots.isEmpty()) {
      return List.of(new FieldRef(slots));
    }
    return slots.stream().map(slot -> new FieldRef(List.of(slot))).toList();
  }

  private @Nullable ValueType type(int index) {
    return Parsing.type(columns.get(index).type(), place(index).at("type"), problems);
  }

  private List<String> namesBefore(int index) {
    return columns.subList(0, index).stream()
        .map(column -> requireNonNullElse(column.name(), ""))
        .toList();
  }

  private Place place(int index) {
    return allFields ? Place.of("key") : COLUMNS.at(index);
  }
}
