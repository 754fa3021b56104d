package dev.composite.job.deliver;

import dev.composite.config.plan.OutputPlan;
import dev.composite.config.plan.Plan;
import dev.composite.config.plan.Target;
import dev.composite.config.table.RowReader;
import dev.composite.config.table.TableLayout;
import dev.composite.config.value.ErrorTexts;
import dev.composite.config.value.FieldNames;
import dev.composite.config.value.FieldType;
import dev.composite.config.value.Schema;
import dev.composite.config.value.Value;
import dev.composite.config.value.ValueJson;
import dev.composite.spi.TargetLayout;
import dev.composite.spi.TargetRow;
import dev.composite.store.rows.StoredRow;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Reads stored rows as one target's columns. */
public final class MappedRows {
  private static final int MOST_BYTES_A_CHARACTER = 3;

  private final TableLayout layout;
  private final RowReader reader;
  private final Target.Mapping mapping;
  private final List<String> names;
  private final List<Integer> positions;
  private final long emptyRowBytes;

  /** A table's rows have few sets of sources between them. */
  private final Map<String, List<String>> sourcesByJson = new HashMap<>();

  public MappedRows(Target.Mapping mapping, TableLayout layout) {
    this.layout = layout;
    this.mapping = mapping;
    reader = new RowReader(layout);
    boolean all = mapping.columns().isEmpty();
    names = all ? layout.names() : List.copyOf(mapping.columns().keySet());
    positions =
        (all ? names : mapping.columns().values())
            .stream().map(new FieldNames(layout.names())::find).toList();
    emptyRowBytes =
        new TargetRow("", 0, false, Collections.nCopies(names.size(), Value.EMPTY)).bytes(names);
  }

  /** What a connector is told of the table. The supplier reads its live rows. */
  public TargetLayout layout(Plan plan, Supplier<Stream<StoredRow>> live) {
    OutputPlan output = plan.output();
    List<Integer> key = keyColumns(output).stream().map(this::indexOf).toList();
    return new TargetLayout(
        plan.id(),
        plan.zone(),
        columns(),
        key.contains(FieldNames.ABSENT) ? List.of() : key,
        output.allFields() && mapping.columns().isEmpty(),
        () -> live.get().map(this::values));
  }

  static List<String> keyColumns(OutputPlan output) {
    return output.key().stream().map(part -> output.columns().get(part.column()).name()).toList();
  }

  /** Empty under {@code columns: all} while no source has shown the field. */
  Optional<TableLayout.Column> column(int index) {
    return Optional.of(positions.get(index))
        .filter(position -> position != FieldNames.ABSENT)
        .map(layout.columns()::get);
  }

  boolean lacksAColumn() {
    return positions.contains(FieldNames.ABSENT);
  }

  /** With a {@link Value.Failure} for each cell that has failed, or is a spreadsheet's error. */
  List<Value> valuesWithFailures(StoredRow row) {
    List<Value> values = mapped(reader.valuesWithStandIns(row.cells()));
    values.replaceAll(
        cell ->
            cell instanceof Value.StandIn standIn
                ? new Value.Failure(standIn.cause())
                : ErrorTexts.causeOf(cell).<Value>map(Value.Failure::new).orElse(cell));
    return values;
  }

  /** The table's own, before any mapping. */
  List<String> tableColumns() {
    return layout.names();
  }

  /** Differs for two mappings that write any name from another column. */
  String shape() {
    StringJoiner shape = new StringJoiner(",");
    for (int index = 0; index < names.size(); index++) {
      shape.add(names.get(index) + "=" + column(index).map(TableLayout.Column::name).orElse(""));
    }
    return shape.toString();
  }

  Schema columns() {
    Map<String, FieldType> types = new HashMap<>();
    for (int index = 0; index < names.size(); index++) {
      String name = names.get(index);
      column(index).map(TableLayout.Column::type).ifPresent(type -> types.put(name, type));
    }
    return new Schema(names, types, List.of());
  }

  TargetRow toTarget(StoredRow row) {
    List<String> sources =
        sourcesByJson.computeIfAbsent(
            row.contributingSources(),
            json -> ValueJson.parseArray(json).stream().map(Value::text).toList());
    return new TargetRow(row.key(), row.version(), values(row), sources, row.removedAt());
  }

  /** Most rows are so short that they fit even if each name had all their cells. */
  boolean fits(StoredRow row) {
    long mostBytes =
        emptyRowBytes + (long) MOST_BYTES_A_CHARACTER * row.cells().length() * names.size();
    return row.isRemoved()
        || mostBytes <= mapping.maxRowBytes()
        || toTarget(row).bytes(names) <= mapping.maxRowBytes();
  }

  /** A row that is too large is noted among the refused. */
  boolean fits(StoredRow row, Map<String, String> refused) {
    boolean fits = fits(row);
    if (!fits) {
      refused.put(
          row.key(),
          String.format(
              Locale.ROOT,
              "it has %,d bytes, and `maxRowBytes` is %,d",
              toTarget(row).bytes(names),
              mapping.maxRowBytes()));
    }
    return fits;
  }

  private List<Value> values(StoredRow row) {
    return mapped(reader.values(row.cells()));
  }

  private List<Value> mapped(List<Value> all) {
    List<Value> mapped = new ArrayList<>(positions.size());
    for (int position : positions) {
      mapped.add(position == FieldNames.ABSENT ? Value.EMPTY : all.get(position));
    }
    return mapped;
  }

  /** Where among the target's names a column of the composite is. */
  private int indexOf(String column) {
    int position = new FieldNames(layout.names()).find(column);
    return position == FieldNames.ABSENT ? position : positions.indexOf(position);
  }
}
