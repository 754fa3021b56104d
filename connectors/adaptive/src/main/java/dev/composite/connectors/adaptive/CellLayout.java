package dev.composite.connectors.adaptive;

import dev.composite.config.value.FieldNames;
import dev.composite.config.value.Numbers;
import dev.composite.config.value.Suggestions;
import dev.composite.config.value.Value;
import dev.composite.config.value.ValueException;
import dev.composite.spi.ConnectorException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Makes cells of a table's rows. Every column but the period and the value is a coordinate. */
final class CellLayout {
  private static final String SPLIT_LABEL = "Split Label";

  private final List<String> names;
  private final int period;
  private final int value;
  private final List<Integer> coordinates;
  private final boolean addsSplitLabel;
  private final List<String> header;
  private final Structure structure;

  CellLayout(BoundCells target, List<String> names, Structure structure) {
    this.names = names;
    this.structure = structure;
    period = positionOf(target.period(), target);
    value = positionOf(target.value(), target);
    int account = positionOf("Account", target);
    int level = positionOf("Level", target);
    // In an order of their own, so that a cell is the same however the columns are arranged.
    List<Integer> others =
        IntStream.range(0, names.size())
            .filter(column -> !List.of(period, value, account, level).contains(column))
            .boxed()
            .sorted(Comparator.comparing(names::get))
            .toList();
    coordinates = Stream.concat(Stream.of(account, level), others.stream()).toList();
    addsSplitLabel = target.cube() == null && !new FieldNames(names).has(SPLIT_LABEL);
    Stream<String> fixed =
        addsSplitLabel ? Stream.of("Account", "Level", SPLIT_LABEL) : Stream.of("Account", "Level");
    header = Stream.concat(fixed, others.stream().map(names::get)).toList();
    ImportRows.checkNames(header);
  }

  /** Throws a {@link ValueException} if a part is missing, or cannot be sent. */
  Address addressOf(List<Value> row) {
    for (int column : List.of(coordinates.get(0), coordinates.get(1), period)) {
      if (row.get(column).isEmpty()) {
        throw new ValueException("its `" + names.get(column) + "` is empty");
      }
    }
    List<String> parts = new ArrayList<>();
    coordinates.forEach(column -> parts.add(ImportRows.textOf(names.get(column), row.get(column))));
    if (addsSplitLabel) {
      parts.add(2, "");
    }
    ImportRows.checkCell(names.get(period), row.get(period));
    return Address.of(header, parts, row.get(period), structure);
  }

  /**
   * An empty value clears its cell. Throws a {@link ValueException} for one that does not fit it.
   */
  String valueOf(List<Value> row, Cell cell) {
    if (row.get(value).isEmpty()) {
      return BoundCells.CLEARED;
    }
    structure.checkCurrency(cell.coordinates().get(0), cell.coordinates().get(1));
    return Numbers.require(row.get(value)).toPlainString();
  }

  private int positionOf(String name, BoundCells target) {
    int position = new FieldNames(names).find(name);
    if (position == FieldNames.ABSENT) {
      throw ConnectorException.misconfigured(
          "%s needs a column `%s`, which the table lacks. %s"
              .formatted(target.label(), name, Suggestions.choose(name, names)));
    }
    return position;
  }
}
