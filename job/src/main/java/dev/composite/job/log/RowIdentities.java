package dev.composite.job.log;

import dev.composite.config.value.Keys;
import dev.composite.config.value.Value;
import dev.composite.config.value.ValueJson;
import dev.composite.job.log.RowMemory.KeyPrefix;
import dev.composite.spi.TransactionLog;
import java.util.ArrayList;
import java.util.List;

/**
 * Tells a logged table's rows apart: by their identity or, in a table without one, by a hash and a
 * number among equal rows.
 */
record RowIdentities(TransactionLog.TableDescription table, RowMemory memory) {
  private static final int HASH_DIGITS = 32;

  String ofArriving(List<Value> row) {
    return of(row, 1);
  }

  String ofLeaving(List<Value> row) {
    return of(row, -1);
  }

  private String of(List<Value> row, int change) {
    if (!table.identity().isEmpty()) {
      List<Value> parts = new ArrayList<>(table.identity().size());
      table.identity().forEach(field -> parts.add(row.get(field)));
      return Keys.of(parts);
    }
    String hash = Keys.sha256(ValueJson.object(table.fields(), row)).substring(0, HASH_DIGITS);
    long before =
        memory
            .get(KeyPrefix.COPIES, hash)
            .map(count -> Long.parseLong(count.get(0).text()))
            .orElse(0L);
    long after = before + change;
    if (after > 0) {
      memory.put(KeyPrefix.COPIES, hash, List.of(Value.of(after)));
    } else {
      memory.remove(KeyPrefix.COPIES, hash);
    }
    return Keys.of(List.of(Value.of(hash), Value.of(Math.max(before, after))));
  }
}
