package dev.composite.config.plan;

import static java.util.Objects.requireNonNullElse;

import dev.composite.config.definition.ColumnDefinition;
import dev.composite.config.definition.ColumnDefinition.RollupKind;
import dev.composite.config.definition.Definition;
import dev.composite.config.definition.Place;
import dev.composite.config.definition.ProblemCode;
import dev.composite.config.definition.Problems;
import dev.composite.config.definition.UnionDefinition;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Checks a roll-up, and works out whether its values can be added up ahead of the join. */
record RollupPlanner(
    Definition definition,
    FieldResolver fields,
    JoinPlanner join,
    List<Shaping> shapings,
    RowFormulas rowFormulas,
    OutputPlan.@Nullable Filter filter,
    Problems problems) {

  OutputPlan.Rollup plan(
      ColumnDefinition column, RollupKind kind, int index, Place place, boolean rowsCollapse) {
    int counted = fields.aliases().indexOf(requireNonNullElse(column.from(), "."));
    boolean countsRows = counted >= 0 && kind == RollupKind.COUNT;
    Calculation input = countsRows ? RowFormulas.ONE : rowFormulas.plan(index, place, null);
    long sources = countsRows ? 1L << counted : input.sources();
    if (sources == 0) {
      sources = fields.allSources();
    }
    String where = column.where();
    Calculation condition =
        where == null ? null : rowFormulas.condition(where, index, place.at("where"));
    Calculation by = kind.isOrderedByAField() ? order(column.by(), index, place.at("by")) : null;
    long reads =
        sources | (condition == null ? 0 : condition.sources()) | (by == null ? 0 : by.sources());
    return new OutputPlan.Rollup(
        kind,
        input,
        condition,
        by,
        sources,
        rowsCollapse && kind.countsRepeats() ? byRecord(input) : 0,
        requireNonNullElse(column.separator(), ", "),
        Objects.equals(column.distinct(), true),
        isSummarised(reads));
  }

  /** Reports the properties that belong to a roll-up which the column does not have. */
  static void checkFit(ColumnDefinition column, Place place, Problems problems) {
    RollupKind kind = column.rollup();
    if (column.separator() != null && kind != RollupKind.CONCAT) {
      problems.add(
          place.at("separator"),
          ProblemCode.NO_EFFECT,
          "`separator` is only for `rollup: concat`. Remove it.");
    }
    if (column.distinct() != null && kind != RollupKind.CONCAT) {
      problems.invalid(
          place.at("distinct"),
          "`distinct` is only for `rollup: concat`. To count values once, write `rollup:"
              + " count-distinct`.");
    }
    if (column.by() != null && (kind == null || !kind.isOrderedByAField())) {
      problems.invalid(place.at("by"), "`by` is only for `rollup: first` and `last`. Remove it.");
    }
    if (column.where() != null && kind == null) {
      problems.invalid(
          place.at("where"),
          "A column's `where` is only for a roll-up. Write a formula with IF, or move it to the top"
              + " level.");
    }
  }

  private Calculation order(@Nullable String by, int index, Place place) {
    if (by == null) {
      problems.missing(place, "Say which row is first or last, as in `by: orders.day`.");
      return RowFormulas.ONE;
    }
    return rowFormulas.copy(by, index, place);
  }

  private long byRecord(Calculation input) {
    long byRow =
        input
            .slots()
            .filter(slot -> !shapings.get(slot.source()).isOfRecord(fields.fieldAt(slot)))
            .mapToLong(slot -> 1L << slot.source())
            .reduce(0, (all, one) -> all | one);
    return input.sources() & ~byRow;
  }

  private boolean isSummarised(long reads) {
    int source = Long.numberOfTrailingZeros(reads);
    if (definition.join() != null) {
      return Long.bitCount(reads) == 1 && join.canSummarise(source, filter);
    }
    UnionDefinition union = definition.union();
    boolean judgedFirst = filter == null || filter.judgedAt() != 0;
    return judgedFirst
        && !join.isTraced()
        && (union == null || union.dedup() != UnionDefinition.Dedup.CONTENT_HASH);
  }
}
