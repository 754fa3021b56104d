package dev.composite.job.deliver;

import dev.composite.job.deliver.Difference.DifferenceKind;
import dev.composite.spi.RowIndex;
import dev.composite.spi.RowVersion;
import dev.composite.spi.VersionChecksum;
import dev.composite.store.StatementBatch;
import dev.composite.store.delivery.Outbox;
import dev.composite.store.log.KeyRange;
import dev.composite.store.rows.StoredRow;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Compares a target that has an index with the version of the outbox's pass. */
record IndexComparison(RowIndex index, MappedRows rows, Outbox outbox) {
  /** What a difference is listed under when it is only in the version. */
  private static final List<String> THE_VERSION = List.of("_version");

  /** What makes a row that the target has count as different. */
  enum Depth {
    VERSIONS,
    VALUES,
    /** Nothing need: every row counts. */
    ALL
  }

  /** A row, or its removal, that the target lacks. */
  private record LackedRow(StoredRow row, DifferenceKind kind, List<String> columns, long held) {
    /** A store that was restored may have an older version than the target, but none falls. */
    StoredRow toSend() {
      return row.atVersion(Math.max(row.version(), held));
    }

    Difference describe() {
      return new Difference(row.key(), kind, columns, held);
    }
  }

  /** While the store's rows are behind its log, summing their versions holds a window up. */
  Drift drift(boolean mustSum) {
    VersionChecksum held = index.checksum();
    return new Drift(
        held.rows() - outbox.rowCount(),
        mustSum || outbox.isFolded()
            ? OptionalLong.of(held.versions() - outbox.checksum().versions())
            : OptionalLong.empty());
  }

  /** Hands over what the target lacks, a page at a time and removals first. */
  void mend(Depth depth, Consumer<List<StoredRow>> send) {
    if (depth != Depth.VERSIONS || !index.checksum().equals(outbox.checksum())) {
      compare(depth, page -> send.accept(page.stream().map(LackedRow::toSend).toList()));
    }
  }

  void report(Consumer<Difference> differences) {
    compare(Depth.VALUES, page -> page.stream().map(LackedRow::describe).forEach(differences));
  }

  private void compare(Depth depth, Consumer<List<LackedRow>> mismatches) {
    for (List<RowVersion> page = index.liveAfter("", StatementBatch.SIZE);
        !page.isEmpty();
        page = index.liveAfter(page.get(page.size() - 1).key(), StatementBatch.SIZE)) {
      mismatches.accept(ghostsAmong(page));
    }
    outbox.rowsAfter(0, KeyRange.ALL, page -> mismatches.accept(among(page, depth)));
  }

  private List<LackedRow> ghostsAmong(List<RowVersion> page) {
    Map<String, Long> held = new LinkedHashMap<>();
    page.forEach(row -> held.put(row.key(), row.version()));
    return outbox.removalsAmong(held.keySet()).stream()
        .map(
            row ->
                new LackedRow(
                    row, DifferenceKind.EXTRA, List.of(), held.getOrDefault(row.key(), 0L)))
        .toList();
  }

  private List<LackedRow> among(List<StoredRow> page, Depth depth) {
    Map<String, RowVersion> target = index.lookUp(page.stream().map(StoredRow::key).toList());
    Map<String, List<String>> edited =
        index.differing(
            page.stream()
                .filter(row -> needsValues(row, target.get(row.key()), depth))
                .map(rows::toTarget)
                .toList());
    List<LackedRow> mismatches = new ArrayList<>();
    for (StoredRow row : page) {
      RowVersion held = target.get(row.key());
      if (held == null || held.removed()) {
        mismatches.add(
            new LackedRow(
                row, DifferenceKind.MISSING, List.of(), held == null ? 0 : held.version()));
      } else if (depth == Depth.ALL
          || held.version() < row.version()
          || edited.containsKey(row.key())) {
        List<String> columns = edited.getOrDefault(row.key(), THE_VERSION);
        mismatches.add(new LackedRow(row, DifferenceKind.CHANGED, columns, held.version()));
      }
    }
    return mismatches;
  }

  /** A version above the store's says nothing about the values. */
  private static boolean needsValues(StoredRow row, @Nullable RowVersion held, Depth depth) {
    return held != null
        && !held.removed()
        && (depth == Depth.VALUES || (depth == Depth.VERSIONS && held.version() > row.version()));
  }
}
