package dev.composite.operators.gate;

import static java.util.Objects.requireNonNull;

import dev.composite.operators.flow.Batch;
import dev.composite.operators.flow.Update;
import dev.composite.operators.state.PagedState;
import dev.composite.packed.Packed;
import dev.composite.packed.Packer;
import dev.composite.packed.Unpacker;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * The updates that wait in one bucket of the gate. They are written in segments, a bundle's worth
 * each, so a row costs no state access of its own. Held segments are folded by key whenever they
 * have doubled, so a long hold grows with the keys changed and not with the changes. Folding takes
 * one bucket's keys into memory.
 *
 * <p>Each method that touches state needs the bucket to be the current key.
 */
final class Bucket {
  private static final int BATCH_BYTES = 64 << 10;
  private static final int SEGMENTS_BEFORE_FOLDING = 64;

  /** A segment's page and size, and the last barrier that came before any of its latest updates. */
  private record Segment(long page, long updates, long bytes, long afterCut) {}

  private final int number;
  private final PagedState keyedState;
  private Packer open = new Packer();
  private long openUpdates;
  private final List<Segment> segments;

  Bucket(int number, PagedState keyedState) {
    this.number = number;
    this.keyedState = keyedState;
    Packed index = keyedState.value();
    Unpacker unpacker = index == null ? Unpacker.ofZeros() : index.unpack();
    segments =
        unpacker.readList(
            () ->
                new Segment(
                    unpacker.readLong(),
                    unpacker.readLong(),
                    unpacker.readLong(),
                    unpacker.readLong()));
  }

  int number() {
    return number;
  }

  Update.Channel channel() {
    return Buckets.channelOf(number);
  }

  void add(Batch updates) {
    open.append(updates.records());
    openUpdates += updates.count();
  }

  boolean hasOpenUpdates() {
    return openUpdates > 0;
  }

  void writeSegment(long afterCut) {
    long page = segments.isEmpty() ? 0 : segments.get(segments.size() - 1).page() + 1;
    keyedState.setPage(page, open.pack());
    segments.add(new Segment(page, openUpdates, open.size(), afterCut));
    open = new Packer();
    openUpdates = 0;
    saveIndex();
  }

  /** Whether an action on a cut has anything to do here. */
  boolean awaits(Verdict.Action action, long cut) {
    List<Segment> due = segmentsIn(cut);
    if (action.releases() || due.isEmpty()) {
      return !due.isEmpty();
    }
    return due.size() > SEGMENTS_BEFORE_FOLDING || bytesIn(cut) >= 2 * due.get(0).bytes();
  }

  long bytesIn(long cut) {
    return segmentsIn(cut).stream().mapToLong(Segment::bytes).sum();
  }

  /** Sends the latest update to each key up to a cut, and forgets them. */
  void release(long cut, boolean keepsRemovals, Consumer<Packed> send) {
    sendInBatches(takeFolded(cut, keepsRemovals), send);
    saveIndex();
  }

  void clear() {
    segments.forEach(segment -> keyedState.setPage(segment.page(), null));
    segments.clear();
    saveIndex();
  }

  /** Sends the latest update to some keys up to a cut, and keeps them. Returns how many. */
  int sample(long cut, int most, Consumer<Packed> send) {
    List<Update> sampled = fold(segmentsIn(cut), true).stream().limit(most).toList();
    sendInBatches(sampled, send);
    return sampled.size();
  }

  /** The updates that wait here. A key may count several times, until they are folded. */
  long updates() {
    return segments.stream().mapToLong(Segment::updates).sum();
  }

  private static void sendInBatches(Collection<Update> updates, Consumer<Packed> send) {
    Packer batch = new Packer();
    for (Update update : updates) {
      Update.FORMAT.write(update, batch);
      if (batch.size() >= BATCH_BYTES) {
        send.accept(batch.pack());
        batch = new Packer();
      }
    }
    if (batch.size() > 0) {
      send.accept(batch.pack());
    }
  }

  /** Folds the segments up to a cut into one, which no release of an earlier cut will take. */
  void hold(long cut, boolean keepsRemovals) {
    List<Segment> due = segmentsIn(cut);
    Segment last = due.get(due.size() - 1);
    Collection<Update> folded = takeFolded(cut, keepsRemovals);
    if (!folded.isEmpty()) {
      segments.add(0, write(last.page(), folded, last.afterCut()));
    }
    saveIndex();
  }

  private List<Segment> segmentsIn(long cut) {
    int count = 0;
    while (count < segments.size() && segments.get(count).afterCut() < cut) {
      count++;
    }
    return segments.subList(0, count);
  }

  private Collection<Update> takeFolded(long cut, boolean keepsRemovals) {
    List<Segment> due = segmentsIn(cut);
    Collection<Update> folded = fold(due, keepsRemovals);
    due.forEach(segment -> keyedState.setPage(segment.page(), null));
    due.clear();
    return folded;
  }

  private Collection<Update> fold(List<Segment> due, boolean keepsRemovals) {
    Map<String, Update> latest = new HashMap<>();
    for (Segment segment : due) {
      Packed page = keyedState.page(segment.page());
      Unpacker updates = requireNonNull(page, "A segment of the gate's state is missing").unpack();
      while (updates.hasMore()) {
        Update update = Update.FORMAT.read(updates);
        latest.compute(
            update.key(), (key, earlier) -> update.isRemoval() && !keepsRemovals ? null : update);
      }
    }
    return latest.values();
  }

  private Segment write(long page, Collection<Update> updates, long afterCut) {
    Packer packer = new Packer();
    updates.forEach(update -> Update.FORMAT.write(update, packer));
    keyedState.setPage(page, packer.pack());
    return new Segment(page, updates.size(), packer.size(), afterCut);
  }

  private void saveIndex() {
    Packer packer = new Packer();
    packer.writeLong(segments.size());
    for (Segment segment : segments) {
      packer.writeLong(segment.page());
      packer.writeLong(segment.updates());
      packer.writeLong(segment.bytes());
      packer.writeLong(segment.afterCut());
    }
    keyedState.setValue(packer.pack());
  }
}
