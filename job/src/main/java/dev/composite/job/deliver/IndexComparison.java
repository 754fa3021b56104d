package dev.composite.job.deliver;

import dev.composite.job.deliver.Difference.DifferenceKind;
import dev.composite.spi.RowIndex;
import dev.composite.spi.RowVersion;
import dev.composite.spi.Shards;
import dev.composite.spi.VersionChecksum;
import dev.composite.store.StatementBatch;
import dev.composite.store.delivery.Outbox;
import dev.composite.store.rows.StoredRow;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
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

  /**
   * A row, or its removal, that the target lacks.
   *
   * @param columns those whose values are known to differ
   */
  private record VersionMismatch(StoredRow row, @Nullable RowVersion held, List<String> columns) {
    long heldVersion() {
      return held == null ? 0 : held.version();
    }

    /** A store that was restored may have an older version than the target, but none falls. */
    StoredRow toSend() {
      return row.atVersion(Math.max(row.version(), heldVersion()));
    }

    Difference describe() {
      if (held == null || held.removed()) {
        return new Difference(row.key(), DifferenceKind.MISSING, List.of(), heldVersion());
      }
      if (row.isRemoved()) {
        return new Difference(row.key(), DifferenceKind.EXTRA, List.of(), held.version());
      }
      List<String> differing = columns.isEmpty() ? THE_VERSION : columns;
      return new Difference(row.key(), DifferenceKind.CHANGED, differing, held.version());
    }
  }

  /** How far the target's checksum is from the store's. */
  VersionChecksum drift() {
    return index.checksum().minus(outbox.checksum());
  }

  /** Hands over what the target lacks, a page at a time and removals first. */
  void mend(Depth depth, Consumer<List<StoredRow>> send) {
    if (depth != Depth.VERSIONS || !index.checksum().equals(outbox.checksum())) {
      compare(depth, page -> send.accept(page.stream().map(VersionMismatch::toSend).toList()));
    }
  }

  void report(Consumer<Difference> differences) {
    compare(
        Depth.VALUES, page -> page.stream().map(VersionMismatch::describe).forEach(differences));
  }

  private void compare(Depth depth, Consumer<List<VersionMismatch>> mismatches) {
    for (List<RowVersion> page = index.liveAfter("", StatementBatch.SIZE);
        !page.isEmpty();
        page = index.liveAfter(page.get(page.size() - 1).key(), StatementBatch.SIZE)) {
      mismatches.accept(ghostsAmong(page));
    }
    outbox.changes(false, 0, Shards.one(), shard -> page -> mismatches.accept(among(page, depth)));
  }

  private List<VersionMismatch> ghostsAmong(List<RowVersion> page) {
    Map<String, RowVersion> held = new LinkedHashMap<>();
    page.forEach(row -> held.put(row.key(), row));
    return outbox.removalsAmong(held.keySet()).stream()
        .map(removal -> new VersionMismatch(removal, held.get(removal.key()), List.of()))
        .toList();
  }

  private List<VersionMismatch> among(List<StoredRow> page, Depth depth) {
    Map<String, RowVersion> target = index.lookUp(page.stream().map(StoredRow::key).toList());
    Map<String, List<String>> edited =
        index.differing(
            page.stream()
                .filter(row -> needsValues(row, target.get(row.key()), depth))
                .map(rows::toTarget)
                .toList());
    List<VersionMismatch> mismatches = new ArrayList<>();
    for (StoredRow row : page) {
      RowVersion held = target.get(row.key());
      List<String> columns = edited.getOrDefault(row.key(), List.of());
      if (depth == Depth.ALL
          || held == null
          || held.removed()
          || held.version() < row.version()
          || !columns.isEmpty()) {
        mismatches.add(new VersionMismatch(row, held, columns));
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
