package dev.composite.store.publish;

import dev.composite.config.gate.Impact;
import dev.composite.config.table.TableLayout;
import dev.composite.store.StoredComposite;
import dev.composite.store.log.KeyRange;
import dev.composite.store.log.LogEntry;
import dev.composite.store.log.SealedSegment;
import dev.composite.store.log.SegmentLog;
import dev.composite.store.log.StoredSegment;
import dev.composite.store.reviews.ImpactTally;
import dev.composite.store.rows.LatestRows;
import dev.composite.store.rows.RowComparison;
import dev.composite.store.rows.RowEntry;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;

/** The changes to a table's rows that wait for their release, within a commit. */
final class HeldRows {
  private final Handle handle;
  private final StoredComposite table;
  private final TableLayout layout;
  private final SegmentLog<RowEntry> log;
  private final List<StoredSegment> segments;

  /** Whether no key is in two segments, as when each subtask has sealed one for one window. */
  private final boolean isNet;

  private final boolean isWholeTable;

  /**
   * Adds the segments that have just arrived to those of earlier windows.
   *
   * @param writer the table itself, or its successor
   */
  HeldRows(
      Handle handle,
      StoredComposite table,
      StoredComposite writer,
      TableLayout layout,
      List<SealedSegment> arrived) {
    this.handle = handle;
    this.table = table;
    this.layout = layout;
    isWholeTable = !writer.run().rowsLevelled();
    log = new SegmentLog<>(handle, writer.tableId(), RowEntry.FORMAT);
    log.hold(arrived);
    segments = log.held();
    isNet =
        segments.size() == arrived.stream().map(SealedSegment::subtask).distinct().count()
            || (segments.size() == arrived.size() && onlyInsert(segments));
  }

  /** No more published rows than this would be removed. It reads no row. */
  long mostRemovals() {
    return replacesRows()
        ? table.rows()
        : Math.min(table.rows(), StoredSegment.countAmong(segments, LogEntry.Outcome.REMOVED));
  }

  /** Reads what their release would do to the published rows, in key order. */
  <T> T read(Function<Stream<RowEntry>, T> reader) {
    try (Stream<RowEntry> difference = difference()) {
      return reader.apply(difference);
    }
  }

  /** Reads the keys of the published rows that would be removed, in order. */
  <T> T readRemovals(Function<Stream<String>, T> reader) {
    return read(changes -> reader.apply(changes.filter(RowEntry::isRemoval).map(RowEntry::key)));
  }

  void passRemovals(Consumer<Stream<String>> receiver) {
    try (Stream<RowEntry> difference = difference()) {
      receiver.accept(difference.filter(RowEntry::isRemoval).map(RowEntry::key));
    }
  }

  Impact impact(Collection<String> keyColumns) {
    ImpactTally tally = ImpactTally.on(handle, table);
    try (Stream<RowEntry> difference = difference()) {
      difference.forEach(tally::add);
    }
    return tally.conclude(layout, keyColumns);
  }

  /** Leaves them held. A long hold grows with the keys that change, and not with the changes. */
  void keep() {
    log.compact(segments, entry -> !entry.isVoid());
  }

  /** Makes them one net difference, and returns its segments. Usually they are that already. */
  List<StoredSegment> settle() {
    if (isNet && !replacesRows()) {
      return segments;
    }
    try (Stream<RowEntry> difference = difference()) {
      log.replace(segments, difference);
    }
    return log.held();
  }

  /** Makes a version of what was settled. */
  void publish(long version, Instant now) {
    log.publish(version, now);
  }

  /** Among the segments of one commit, no key is inserted twice without a removal in between. */
  private static boolean onlyInsert(List<StoredSegment> segments) {
    return StoredSegment.entriesOf(segments)
        == StoredSegment.countAmong(segments, LogEntry.Outcome.INSERTED);
  }

  /** A run's first release has all its rows, and no knowledge of those that are published. */
  private boolean replacesRows() {
    return isWholeTable && table.rows() > 0;
  }

  private Stream<RowEntry> difference() {
    Stream<RowEntry> net = log.net(segments, KeyRange.ALL);
    return replacesRows()
        ? new LatestRows(handle, table).differenceTo(net, layout)
        : new RowComparison(table.state().layout(), layout).entries(net);
  }
}
