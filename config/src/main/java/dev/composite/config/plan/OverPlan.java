package dev.composite.config.plan;

import dev.composite.config.definition.ColumnDefinition;
import java.io.Serializable;
import java.time.Period;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One {@code over} column.
 *
 * @param input null for a rank, and for a count of rows
 * @param reach its {@code span} or its {@code step}, if it has one. It is then ordered by one date.
 */
public record OverPlan(
    ColumnDefinition.OverKind kind,
    OutputPlan.@Nullable ColumnInput input,
    List<Selection.GroupPart> per,
    List<Selection.SortColumn> by,
    @Nullable Period reach)
    implements Serializable {

  /** What decides which rows a row is seen with. */
  public Stream<OutputPlan.ColumnInput> placing() {
    return Stream.concat(
        per.stream().map(Selection.GroupPart::input), by.stream().map(Selection.SortColumn::input));
  }

  public Stream<OutputPlan.ColumnInput> inputs() {
    return Stream.concat(Stream.ofNullable(input), placing());
  }

  /** What it orders rows by, and takes from other rows unless it only counts them. */
  Stream<OutputPlan.ColumnInput> compared() {
    boolean onlyCounts = kind.aggregate != null && kind.aggregate.need.isEmpty();
    return Stream.concat(
        by.stream().map(Selection.SortColumn::input), Stream.ofNullable(onlyCounts ? null : input));
  }
}
