package dev.composite.connectors.jdbc;

import dev.composite.store.delivery.TargetLedger;
import dev.composite.store.rows.StoredRow;
import java.util.List;
import java.util.Set;

/** Counts the rows that a comparison has written although the table had been sent them before. */
final class LostRows {
  private final TargetLedger.Progress sent;
  private final Set<String> neverTaken;
  private long count;

  /** Before the comparison. */
  LostRows(TargetLedger.Progress sent, TargetLedger ledger) {
    this.sent = sent;
    neverTaken = ledger.refusedKeys();
  }

  /** Any shard may call it. */
  synchronized void wrote(List<StoredRow> page, Set<String> refused) {
    count +=
        page.stream()
            .filter(row -> row.version() <= sent.rowsVersion())
            .filter(row -> !refused.contains(row.key()) && !neverTaken.contains(row.key()))
            .count();
  }

  /** When the transaction starts again. */
  synchronized void forget() {
    count = 0;
  }

  synchronized long count() {
    return count;
  }
}
