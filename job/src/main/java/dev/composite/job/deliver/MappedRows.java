package dev.composite.job.deliver;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.composite.config.plan.Target;
import dev.composite.config.table.RowReader;
import dev.composite.config.table.TableLayout;
import dev.composite.config.value.ErrorTexts;
import dev.composite.config.value.FieldNames;
import dev.composite.config.value.FieldType;
import dev.composite.config.value.Schema;
import dev.composite.config.value.Value;
import dev.composite.spi.TargetRow;
import dev.composite.store.rows.StoredRow;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Reads stored rows as one target's columns. */
public final class MappedRows {
  /** The quotes, colon and comma around a cell in JSON. */
  private static final int PUNCTUATION_BYTES = 6;

  private final TableLayout layout;
  private final RowReader reader;
  private final long maxRowBytes;
  private final List<String> names;
  private final List<Integer> positions;

  public MappedRows(Target.Mapping mapping, TableLayout layout) {
    this.layout = layout;
    reader = new RowReader(layout);
    maxRowBytes = mapping.maxRowBytes();
    boolean all = mapping.columns().isEmpty();
    names = all ? layout.names() : List.copyOf(mapping.columns().keySet());
    positions =
        (all ? names : mapping.columns().values())
            .stream().map(new FieldNames(layout.names())::find).toList();
  }

  /** The target's names. */
  public List<String> names() {
    return names;
  }

  /** Empty under {@code columns: all} while no source has shown the field. */
  public Optional<TableLayout.Column> column(int index) {
    return Optional.of(positions.get(index))
        .filter(position -> position != FieldNames.ABSENT)
        .map(layout.columns()::get);
  }

  /** Where among the target's names a column of the composite is, if it is sent. */
  public OptionalInt indexOf(String column) {
    int position = new FieldNames(layout.names()).find(column);
    return position == FieldNames.ABSENT || !positions.contains(position)
        ? OptionalInt.empty()
        : OptionalInt.of(positions.indexOf(position));
  }

  public List<Value> values(StoredRow row) {
    return mapped(reader.values(row.cells()));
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

  private List<Value> mapped(List<Value> all) {
    List<Value> mapped = new ArrayList<>(positions.size());
    for (int position : positions) {
      mapped.add(position == FieldNames.ABSENT ? Value.EMPTY : all.get(position));
    }
    return mapped;
  }

  /** Why a row is too large to send, if it is. */
  public Optional<String> oversize(List<Value> values) {
    long bytes = 0;
    for (int index = 0; index < values.size(); index++) {
      bytes +=
          PUNCTUATION_BYTES
              + names.get(index).length()
              + values.get(index).text().getBytes(UTF_8).length;
    }
    return bytes <= maxRowBytes
        ? Optional.empty()
        : Optional.of(
            String.format(
                Locale.ROOT, "it has %,d bytes, and `maxRowBytes` is %,d", bytes, maxRowBytes));
  }

  /** Differs for two mappings that write any name from another column. */
  public String shape() {
    return IntStream.range(0, names.size())
        .mapToObj(
            index ->
                names.get(index) + "=" + column(index).map(TableLayout.Column::name).orElse(""))
        .collect(joining(","));
  }

  Schema columns() {
    Map<String, FieldType> types = new HashMap<>();
    for (int index = 0; index < names.size(); index++) {
      String name = names.get(index);
      column(index).map(TableLayout.Column::type).ifPresent(type -> types.put(name, type));
    }
    return new Schema(names, types, List.of());
  }

  /** A row that is too large is left out, and noted among the refused. */
  Stream<TargetRow> toSend(StoredRow row, Map<String, String> refused) {
    List<Value> values = values(row);
    Optional<String> oversize = row.isRemoved() ? Optional.empty() : oversize(values);
    oversize.ifPresent(reason -> refused.put(row.key(), reason));
    return oversize.isPresent()
        ? Stream.empty()
        : Stream.of(new TargetRow(row.key(), row.version(), row.isRemoved(), values));
  }
}
