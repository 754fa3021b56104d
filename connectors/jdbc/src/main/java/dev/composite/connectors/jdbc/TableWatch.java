package dev.composite.connectors.jdbc;

import dev.composite.store.delivery.Outbox;
import dev.composite.store.rows.StoredRow;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Notices that a bound table has lost what it was sent.
 *
 * <p>A table that was emptied, or set back to any earlier moment, lacks the last writes. So a few
 * of those are kept as witnesses, and looked up before each window, which could cover them. That
 * costs the same for a table of any size. What spares the witnesses is left to a checksum, which
 * reads the whole table, and rests for as long as its cost demands.
 */
final class TableWatch {
  /** Of rows, and of removals, which an empty table would satisfy. */
  static final int WITNESSES_OF_A_KIND = 16;

  private static final Duration SHORTEST_REST = Duration.ofSeconds(20);
  private static final int REST_PER_CHECKSUM = 100;

  /** An app may undo each mend at once. */
  private static final int REST_PER_MEND = 5;

  private static final Duration LONGEST_REST_AFTER_A_MEND = Duration.ofSeconds(30);
  private static final Outbox.Checksum NO_DRIFT = new Outbox.Checksum(0, 0);

  private final Map<String, BoundRow> witnesses = new LinkedHashMap<>();
  private boolean lacksAWitness;
  private Instant nextMend = Instant.MIN;
  private Instant nextChecksum = Instant.now().plus(SHORTEST_REST);

  /** What the table's checksum differs by for a good reason, such as rows that it refuses. */
  private Outbox.Checksum explainedDrift = NO_DRIFT;

  /** Starts afresh, with rows that the table has or is about to be compared on. */
  synchronized void begin(List<BoundRow> newest) {
    witnesses.clear();
    lacksAWitness = false;
    newest.forEach(this::add);
  }

  /** Any shard may call it. */
  synchronized void wrote(List<StoredRow> page, Set<String> refused) {
    witnesses.keySet().removeAll(refused);
    BoundRow another = null;
    for (StoredRow row : page) {
      if (witnesses.containsKey(row.key())) {
        witnesses.put(row.key(), BoundRow.of(row));
      } else if (another == null && !refused.contains(row.key())) {
        another = BoundRow.of(row);
      }
    }
    if (another != null) {
      add(another);
    }
  }

  /** Before a window. The work mends the table. */
  void checkWitnesses(TableComparison table, Database.Work mend) throws SQLException {
    if (!lacksAWitness) {
      List<BoundRow> expected = List.copyOf(witnesses.values());
      Map<String, BoundRow> held = table.lookUp(expected.stream().map(BoundRow::key).toList());
      lacksAWitness = expected.stream().anyMatch(row -> !row.isReachedBy(held.get(row.key())));
    }
    Instant began = Instant.now();
    if (lacksAWitness && began.isAfter(nextMend)) {
      mend.run();
      Duration rest = Duration.between(began, Instant.now()).multipliedBy(REST_PER_MEND);
      nextMend = Instant.now().plus(Collections.min(List.of(rest, LONGEST_REST_AFTER_A_MEND)));
    }
  }

  /** After a window. The query mends the table, and tells whether it had lost anything. */
  void checkSum(TableComparison table, Database.Query<Boolean> mend) throws SQLException {
    Instant began = Instant.now();
    if (began.isBefore(nextChecksum)) {
      return;
    }
    Outbox.Checksum held = table.checksum();
    Outbox.Checksum stored = table.outbox().checksum();
    Outbox.Checksum drift =
        new Outbox.Checksum(held.rows() - stored.rows(), held.versions() - stored.versions());
    Duration cost = Duration.between(began, Instant.now());
    if (drift.equals(NO_DRIFT) || drift.equals(explainedDrift)) {
      explainedDrift = drift;
    } else if (!mend.run()) {
      explainedDrift = drift;
      cost = Duration.between(began, Instant.now());
    }
    Duration rest = Collections.max(List.of(SHORTEST_REST, cost.multipliedBy(REST_PER_CHECKSUM)));
    nextChecksum = Instant.now().plus(rest);
  }

  private void add(BoundRow witness) {
    witnesses.put(witness.key(), witness);
    List<BoundRow> alike =
        witnesses.values().stream().filter(row -> row.removed() == witness.removed()).toList();
    alike.stream()
        .limit(Math.max(0, alike.size() - WITNESSES_OF_A_KIND))
        .forEach(oldest -> witnesses.remove(oldest.key()));
  }
}
