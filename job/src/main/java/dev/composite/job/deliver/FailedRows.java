package dev.composite.job.deliver;

import dev.composite.config.plan.OutputPlan;
import dev.composite.config.value.ErrorTexts;
import dev.composite.config.value.FieldNames;
import dev.composite.config.value.Value;
import dev.composite.config.value.ValueJson;
import dev.composite.store.rows.StoredRow;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The rows of one version that have a failed cell, which no whole-table target may be sent.
 *
 * @param reasons each one's key, with the reason
 * @param values each one's values, with a {@link Value.Failure} where it has none
 * @param upsettingTotals those whose key has failed, so that another row lacks what they roll up
 */
record FailedRows(
    Map<String, String> reasons, List<List<Value>> values, Set<String> upsettingTotals) {

  static FailedRows of(SinkContext context, MappedRows rows) {
    OutputPlan output = context.plan().output();
    // Without roll-ups, a row under the wrong key takes nothing from the others.
    FieldNames keyOfTotals =
        new FieldNames(output.rollups().isEmpty() ? List.of() : MappedRows.keyColumns(output));
    FailedRows failed = new FailedRows(new HashMap<>(), new ArrayList<>(), new HashSet<>());
    try (Stream<StoredRow> stored = context.outbox().all()) {
      stored.forEach(row -> failed.examine(row, rows, keyOfTotals));
    }
    return failed;
  }

  private void examine(StoredRow row, MappedRows rows, FieldNames keyOfTotals) {
    Map<String, String> failures = ValueJson.parseFailures(row.cells());
    if (failures.isEmpty() && !ErrorTexts.mayBeIn(row.cells())) {
      return;
    }
    failures.forEach(
        (column, cause) -> {
          if (keyOfTotals.has(column)) {
            upsettingTotals.add(row.key());
            refuse(row, column, cause);
          }
        });
    List<Value> cells = rows.valuesWithFailures(row);
    for (int column = 0; column < cells.size(); column++) {
      if (cells.get(column) instanceof Value.Failure failure) {
        refuse(row, rows.column(column).orElseThrow().name(), failure.cause());
      }
    }
    if (cells.stream().anyMatch(Value.Failure.class::isInstance)) {
      values.add(cells);
    }
  }

  private void refuse(StoredRow row, String column, String cause) {
    reasons.putIfAbsent(row.key(), "its `" + column + "` has failed: " + cause);
  }
}
