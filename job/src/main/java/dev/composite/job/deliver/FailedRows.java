package dev.composite.job.deliver;

import dev.composite.config.plan.OutputPlan;
import dev.composite.config.value.ErrorTexts;
import dev.composite.config.value.FieldNames;
import dev.composite.config.value.Value;
import dev.composite.config.value.ValueJson;
import dev.composite.store.rows.StoredRow;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The rows of one version that have a failed cell, which no whole-table target may be sent. */
final class FailedRows {
  private final MappedRows rows;

  /** Without roll-ups, a row under the wrong key takes nothing from the others. */
  private final FieldNames keyOfTotals;

  private final Map<String, String> reasons = new HashMap<>();
  private final Map<String, List<Value>> values = new HashMap<>();
  private boolean upsetsTotals;

  FailedRows(SinkContext context, MappedRows rows) {
    this.rows = rows;
    OutputPlan output = context.plan().output();
    keyOfTotals =
        new FieldNames(
            output.rollups().isEmpty()
                ? List.of()
                : output.key().stream()
                    .map(part -> output.columns().get(part.column()).name())
                    .toList());
    try (Stream<StoredRow> stored = context.outbox().all()) {
      stored.forEach(this::examine);
    }
  }

  /** Each one's key, with the reason. */
  Map<String, String> reasons() {
    return reasons;
  }

  /** Each one's values, with a {@link Value.Failure} where it has none. */
  Collection<List<Value>> values() {
    return values.values();
  }

  /** Whether a key cell has failed, so that what it has rolled up is missing from another row. */
  boolean upsetsTotals() {
    return upsetsTotals;
  }

  private void examine(StoredRow row) {
    Map<String, String> failures = ValueJson.parseFailures(row.cells());
    if (failures.isEmpty() && !ErrorTexts.mayBeIn(row.cells())) {
      return;
    }
    failures.forEach(
        (column, cause) -> {
          if (keyOfTotals.has(column)) {
            upsetsTotals = true;
            refuse(row, column, cause);
          }
        });
    List<Value> cells = rows.valuesWithFailures(row);
    for (int column = 0; column < cells.size(); column++) {
      if (cells.get(column) instanceof Value.Failure failure) {
        refuse(row, rows.column(column).orElseThrow().name(), failure.cause());
        values.put(row.key(), cells);
      }
    }
  }

  private void refuse(StoredRow row, String column, String cause) {
    reasons.putIfAbsent(row.key(), "its `" + column + "` has failed: " + cause);
  }
}
