package dev.composite.config.plan;

import dev.composite.config.definition.ColumnDefinition;
import dev.composite.config.value.Coercion;
import dev.composite.config.value.ValueType;
import dev.composite.formula.Formula;
import java.io.Serializable;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How joined rows become the table's rows.
 *
 * @param allFields whether every field of every source is a column
 * @param total whether all joined rows make one output row
 * @param key empty for a total, and where each joined row is an output row
 * @param recency the {@code updatedAt} fields that choose the winning row, in order
 * @param picks what is taken from the winning row: first the copies, then what formulas read
 */
public record OutputPlan(
    boolean allFields,
    boolean total,
    @Nullable Filter filter,
    List<KeyPart> key,
    List<FieldRef> recency,
    List<Calculation> picks,
    List<Rollup> rollups,
    List<OverPlan> overs,
    List<OutputColumn> columns,
    Selection selection)
    implements Serializable {

  /**
   * The composite's {@code where}.
   *
   * @param judgedAt a bit for each source that judges its own rows, which then carry only the
   *     answer
   */
  public record Filter(Calculation condition, long judgedAt) implements Serializable {
    public boolean isJudgedAt(int source) {
      return (judgedAt & (1L << source)) != 0;
    }
  }

  public record KeyPart(int pick, int column, Coercion coercion) implements Serializable {}

  /**
   * One roll-up.
   *
   * @param sources a bit for each source whose rows it counts
   * @param byRecord a bit for each of those whose records are expanded, and which counts a record
   *     once because it reads no field of the expansion
   * @param summarised whether source rows are added as they come. Otherwise joins may repeat them,
   *     and each is remembered so that it counts once.
   */
  public record Rollup(
      ColumnDefinition.RollupKind kind,
      Calculation input,
      @Nullable Calculation condition,
      @Nullable Calculation by,
      long sources,
      long byRecord,
      String separator,
      boolean distinct,
      boolean summarised)
      implements Serializable {

    public boolean counts(int source) {
      return (sources & (1L << source)) != 0;
    }

    public boolean countsRecordsOf(int source) {
      return (byRecord & (1L << source)) != 0;
    }

    /**
     * The sources that it reads, which through its condition or its order may be more than it
     * counts.
     */
    public long reads() {
      return sources | Slot.sourcesOf(calculations().flatMap(Calculation::slots));
    }

    Stream<Calculation> calculations() {
      return Stream.of(input, condition, by).filter(Objects::nonNull);
    }
  }

  /**
   * An output column: a formula over its inputs. A copy, a roll-up or an {@code over} reads just
   * one.
   *
   * @param pass how many of the table's {@code over} columns must be worked out before it can be
   */
  public record OutputColumn(
      String name,
      Formula formula,
      List<ColumnInput> inputs,
      @Nullable ValueType type,
      boolean hidden,
      int pass)
      implements Serializable {}

  /** What a name in a column's formula stands for: an entry of one of the lists above. */
  public record ColumnInput(InputSource origin, int index) implements Serializable {
    public enum InputSource {
      PICK,
      ROLLUP,
      OVER,
      COLUMN
    }

    int passIn(List<OutputColumn> earlier) {
      return switch (origin) {
        case PICK, ROLLUP -> 0;
        case OVER -> index + 1;
        case COLUMN -> index < earlier.size() ? earlier.get(index).pass() : 0;
      };
    }
  }

  /** Whether several joined rows may become one output row. */
  public boolean collapses() {
    return total || !key.isEmpty();
  }

  /** Whether a row depends on other rows, through an {@code over} or a {@code top}. */
  public boolean comparesRows() {
    return !overs.isEmpty() || selection.top() != null;
  }

  /** What is added up, or put in order, across rows. */
  public Stream<Calculation> acrossRows() {
    Stream<Calculation> ofRollups =
        rollups.stream()
            .flatMap(
                rollup ->
                    Stream.of(rollup.kind().need.isEmpty() ? null : rollup.input(), rollup.by()))
            .filter(Objects::nonNull);
    Stream<ColumnInput> ofOvers = overs.stream().flatMap(OverPlan::compared);
    Stream<ColumnInput> ofTop =
        Stream.ofNullable(selection.top())
            .flatMap(top -> top.by().stream())
            .map(Selection.SortColumn::input);
    return Stream.concat(ofRollups, Stream.concat(ofOvers, ofTop).flatMap(this::calculationsOf));
  }

  private Stream<Calculation> calculationsOf(ColumnInput input) {
    return switch (input.origin()) {
      case PICK -> Stream.of(picks.get(input.index()));
      case COLUMN -> columns.get(input.index()).inputs().stream().flatMap(this::calculationsOf);
      case ROLLUP ->
          Stream.of(rollups.get(input.index()))
              .filter(rollup -> rollup.kind().isOrderedByAField())
              .map(Rollup::input);
      case OVER -> Stream.empty();
    };
  }

  /** The picks that are read once the first {@code over} has begun. */
  public Set<Integer> latePicks() {
    Stream<ColumnInput> ofFormulas =
        Stream.concat(
                columns.stream().filter(column -> column.pass() > 0), selection.checks().stream())
            .flatMap(column -> column.inputs().stream());
    Stream<ColumnInput> ofTop =
        Stream.ofNullable(selection.top()).flatMap(Selection.TopRows::inputs);
    return Stream.of(ofFormulas, ofTop, overs.stream().flatMap(OverPlan::inputs))
        .flatMap(inputs -> inputs)
        .filter(input -> input.origin() == ColumnInput.InputSource.PICK)
        .map(ColumnInput::index)
        .collect(Collectors.toUnmodifiableSet());
  }

  /** Under {@code columns: all}, the fields are published too. */
  public List<String> publishedColumns() {
    Stream<String> rank =
        Stream.ofNullable(selection.top() == null ? null : selection.top().rank());
    return Stream.concat(published(column -> true), rank).toList();
  }

  /** Those that are published. */
  public List<String> keyColumns() {
    return key.stream()
        .map(part -> columns.get(part.column()))
        .filter(column -> !column.hidden())
        .map(OutputColumn::name)
        .toList();
  }

  /** The first source that the key is read from. */
  public int sourceOfKey() {
    long sources = Slot.sourcesOf(key.stream().flatMap(part -> picks.get(part.pick()).slots()));
    return sources == 0 ? 0 : Long.numberOfTrailingZeros(sources);
  }

  /** The first published column that takes nothing but a field from the winning row. */
  Optional<String> copyOf(Slot field) {
    Predicate<ColumnInput> readsIt =
        input ->
            input.origin() == ColumnInput.InputSource.PICK
                && picks.get(input.index()).slots().anyMatch(field::equals);
    return published(column -> column.inputs().size() == 1 && readsIt.test(column.inputs().get(0)))
        .findFirst();
  }

  /** The names of the columns that are sums. */
  public List<String> sumColumns() {
    Predicate<ColumnInput> isSum =
        input ->
            input.origin() == ColumnInput.InputSource.ROLLUP
                && rollups.get(input.index()).kind() == ColumnDefinition.RollupKind.SUM;
    return published(column -> column.inputs().stream().anyMatch(isSum)).toList();
  }

  private Stream<String> published(Predicate<OutputColumn> wanted) {
    return columns.stream().filter(wanted.and(column -> !column.hidden())).map(OutputColumn::name);
  }
}
