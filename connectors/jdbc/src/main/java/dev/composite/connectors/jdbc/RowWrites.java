package dev.composite.connectors.jdbc;

import static java.util.Objects.requireNonNull;

import dev.composite.config.value.Value;
import dev.composite.config.value.ValueException;
import dev.composite.spi.RowVersion;
import dev.composite.spi.TargetRow;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Turns rows into statements for one bound table. It looks at what the table has and then inserts
 * or updates, as an upsert in MariaDB would overwrite whichever row shares any unique value.
 */
final class RowWrites {
  private final TableDialect dialect;
  private final ZoneId zone;
  private final TableShape shape;
  private final TableStatements sql;
  private final List<Integer> written;
  private final List<TableColumn> columns;
  private final List<Optional<Rounding>> roundings;
  private final List<Integer> matchOn;
  private final List<@Nullable Object> defaults = new ArrayList<>();
  private final String insert;
  private final String update;
  private final String removal;
  private final String insertEvent;

  /** A table's rows have few sets of sources between them. */
  private final Map<List<String>, String> joinedSources = new HashMap<>();

  RowWrites(TableDialect dialect, TableStatements sql) {
    this.dialect = dialect;
    this.sql = sql;
    shape = sql.shape();
    zone = shape.layout().zone();
    written = shape.written();
    columns = written.stream().map(shape::columnOf).toList();
    roundings = columns.stream().map(dialect::rounding).toList();
    List<String> adoptedBy = shape.table().hasOnlyOurRows() ? List.of() : sql.target().matchOn();
    matchOn = adoptedBy.stream().map(name -> columns.indexOf(shape.table().get(name))).toList();
    for (Map.Entry<String, String> fixed : sql.target().defaults().entrySet()) {
      TableColumn column = shape.table().get(fixed.getKey());
      defaults.add(dialect.parameter(Value.of(fixed.getValue()), column, zone));
    }
    insert = sql.insert();
    update = sql.update();
    removal = sql.target().deletes() ? sql.delete() : sql.mark();
    insertEvent = sql.insertEvent();
  }

  /**
   * Adds what brings one key level. A row that is older than the table's is from a job that has
   * been replaced, and is dropped. Throws a {@link ValueException}, having added nothing, for a row
   * that cannot be written.
   */
  void add(TargetRow row, @Nullable RowVersion held, Batches batches) throws SQLException {
    if (held != null && held.version() > row.version()) {
      return;
    }
    if (row.removed()) {
      if (held != null && !held.removed()) {
        remove(row, batches);
      }
      return;
    }
    List<@Nullable Object> cells = parameters(row);
    if (held != null) {
      batches.add(update, concat(cells, List.of(row.key())));
    } else if (!adopts() || !adopt(cells, batches)) {
      batches.add(insert, concat(cells, defaults));
    }
  }

  /** Whether a new row may take over one of the app's. */
  boolean adopts() {
    return !matchOn.isEmpty();
  }

  /** The parameters of a row's insert. Throws a {@link ValueException} if it cannot be written. */
  List<@Nullable Object> asNew(TargetRow row) {
    return concat(parameters(row), defaults);
  }

  /** The same; empty for a row that only {@link #add} can deal with. */
  Optional<List<@Nullable Object>> asInsert(TargetRow row) {
    return asUpdate(row).map(cells -> concat(cells, defaults));
  }

  /** The parameters of a bulk update; empty for a row that only {@link #add} can deal with. */
  Optional<List<@Nullable Object>> asUpdate(TargetRow row) {
    try {
      return row.removed() ? Optional.empty() : Optional.of(parameters(row));
    } catch (ValueException unwritable) {
      return Optional.empty();
    }
  }

  /** The parameters of a bulk removal; empty for a live row. */
  Optional<List<@Nullable Object>> asRemoval(TargetRow row) {
    try {
      return row.removed() ? Optional.of(concat(event(row), mark(row))) : Optional.empty();
    } catch (ValueException unwritable) {
      return Optional.empty();
    }
  }

  /**
   * The link-broken record goes with the one transaction that finds the row live, so it is never
   * doubled.
   */
  private void remove(TargetRow row, Batches batches) throws SQLException {
    batches.add(insertEvent, event(row));
    batches.add(removal, sql.target().deletes() ? List.of(row.key()) : mark(row));
  }

  private List<@Nullable Object> event(TargetRow row) {
    Object time = timeOf(row, shape.events().get(Bookkeeping.EVENT_TIME));
    return Arrays.asList(row.key(), shape.layout().composite(), row.version(), time);
  }

  private List<@Nullable Object> mark(TargetRow row) {
    Object time = timeOf(row, shape.table().get(Bookkeeping.REMOVED_AT));
    return Arrays.asList(time, row.version(), sourcesOf(row), row.key());
  }

  private @Nullable Object timeOf(TargetRow row, TableColumn column) {
    Value time = new Value.Timestamp(requireNonNull(row.removedAt()));
    return dialect.parameter(time, column, zone);
  }

  private String sourcesOf(TargetRow row) {
    return joinedSources.computeIfAbsent(row.sources(), sources -> String.join(",", sources));
  }

  /** A row that was removed is adopted too, so that a changed key leaves the app's links whole. */
  private boolean adopt(List<@Nullable Object> cells, Batches batches) throws SQLException {
    List<@Nullable Object> match = new ArrayList<>();
    matchOn.forEach(position -> match.add(cells.get(position)));
    List<Optional<String>> keys =
        batches.query(sql.adoptable(), match, row -> Optional.ofNullable(row.getString(1)));
    long ofTheApp = keys.stream().filter(Optional::isEmpty).count();
    if (ofTheApp > 1) {
      throw new ValueException(
          "%s of the app's rows match it on %s; remove all but one"
              .formatted(ofTheApp, String.join(", ", sql.target().matchOn())));
    }
    if (keys.isEmpty()) {
      return false;
    }
    batches.add(
        ofTheApp == 1 ? sql.adopt() : update,
        concat(cells, ofTheApp == 1 ? match : List.of(keys.get(0).orElseThrow())));
    batches.flush();
    return true;
  }

  private List<@Nullable Object> parameters(TargetRow row) {
    List<Value> values = row.values();
    for (Map.Entry<Integer, String> column : shape.unwritable().entrySet()) {
      if (!values.get(column.getKey()).isEmpty()) {
        throw new ValueException(column.getValue());
      }
    }
    List<@Nullable Object> parameters =
        new ArrayList<>(columns.size() + Bookkeeping.OF_A_ROW.size());
    for (int position = 0; position < columns.size(); position++) {
      TableColumn column = columns.get(position);
      try {
        Value value = values.get(written.get(position));
        roundings.get(position).ifPresent(rounding -> rounding.check(value));
        parameters.add(dialect.parameter(value, column, zone));
      } catch (ValueException misfit) {
        throw new ValueException(
            "the column `%s` is %s, and %s"
                .formatted(column.name(), column.typeName(), misfit.reason()));
      }
    }
    Collections.addAll(parameters, row.key(), row.version(), sourcesOf(row));
    return parameters;
  }

  private static List<@Nullable Object> concat(
      List<@Nullable Object> first, List<? extends @Nullable Object> second) {
    List<@Nullable Object> both = new ArrayList<>(first);
    both.addAll(second);
    return both;
  }
}
