package dev.composite.operators.gate;

import static java.util.Objects.requireNonNull;

import dev.composite.operators.codec.Packed;
import dev.composite.operators.codec.Packer;
import dev.composite.operators.codec.Unpacker;
import dev.composite.operators.flow.Update;
import dev.composite.operators.state.Shelf;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.flink.api.common.state.MapState;

/**
 * The updates that wait in one bucket of the gate. New ones are written in segments, a bundle's
 * worth each, so a window that passes costs no state access per row. Segments of a cut that is held
 * fold into a map by key, so a long hold grows with the keys changed and not with the changes.
 *
 * <p>Each method that touches state needs the bucket to be the current key.
 */
final class Bucket {
  private static final int BATCH_BYTES = 64 << 10;
  private static final long NOTHING_HELD = 0;
  private static final Update.Format UPDATES = new Update.Format();

  /** A segment's page, and the last barrier that came before its updates. */
  private record Segment(long page, long afterCut) {}

  private final Update.Lane lane;
  private final Shelf shelf;
  private final MapState<String, Packed> held;
  private final Map<String, Update> open = new HashMap<>();
  private final Deque<Segment> segments;

  /** The latest cut whose updates are among the held ones. */
  private long heldThrough;

  Bucket(Update.Lane lane, Shelf shelf, MapState<String, Packed> held) {
    this.lane = lane;
    this.shelf = shelf;
    this.held = held;
    Packed index = shelf.value();
    Unpacker unpacker = index == null ? Unpacker.ofZeros() : index.unpack();
    heldThrough = unpacker.readLong();
    segments =
        new ArrayDeque<>(
            unpacker.readList(() -> new Segment(unpacker.readLong(), unpacker.readLong())));
  }

  Update.Lane lane() {
    return lane;
  }

  void add(Update update) {
    open.put(update.key(), update);
  }

  boolean hasOpenUpdates() {
    return !open.isEmpty();
  }

  void writeSegment(long afterCut) {
    Packer packer = new Packer();
    open.values().forEach(update -> UPDATES.write(update, packer));
    open.clear();
    long page = segments.isEmpty() ? 0 : segments.getLast().page() + 1;
    shelf.setPage(page, packer.pack());
    segments.add(new Segment(page, afterCut));
    saveIndex();
  }

  /** Whether a ruling on a cut has anything to do here. */
  boolean awaits(Verdict.Ruling ruling, long cut) {
    return hasSegmentIn(cut) || (ruling == Verdict.Ruling.RELEASE && holdsOnlyUpTo(cut));
  }

  /** Sends all that belongs to a cut or an earlier one, oldest first, and forgets it. */
  void release(long cut, Consumer<Packed> send) throws Exception {
    if (holdsOnlyUpTo(cut)) {
      sendHeld(send);
      held.clear();
      heldThrough = NOTHING_HELD;
    }
    while (hasSegmentIn(cut)) {
      send.accept(takeSegment());
    }
    saveIndex();
  }

  void hold(long cut, boolean keepsRemovals) throws Exception {
    while (hasSegmentIn(cut)) {
      for (Unpacker unpacker = takeSegment().unpack(); unpacker.hasMore(); ) {
        Update update = UPDATES.read(unpacker);
        if (update.isRemoval() && !keepsRemovals) {
          held.remove(update.key());
        } else {
          held.put(update.key(), update.content());
        }
      }
      heldThrough = cut;
    }
    saveIndex();
  }

  private void sendHeld(Consumer<Packed> send) throws Exception {
    Packer packer = new Packer();
    for (Map.Entry<String, Packed> entry : held.entries()) {
      UPDATES.write(new Update(lane, entry.getKey(), entry.getValue()), packer);
      if (packer.size() >= BATCH_BYTES) {
        send.accept(packer.pack());
        packer = new Packer();
      }
    }
    send.accept(packer.pack());
  }

  /** A release that is announced again after a restore must not take what was held after it. */
  private boolean holdsOnlyUpTo(long cut) {
    return heldThrough != NOTHING_HELD && heldThrough <= cut;
  }

  private boolean hasSegmentIn(long cut) {
    return !segments.isEmpty() && segments.getFirst().afterCut() < cut;
  }

  private Packed takeSegment() {
    long page = segments.removeFirst().page();
    Packed updates = requireNonNull(shelf.page(page), "A segment of the gate's state is missing");
    shelf.setPage(page, null);
    return updates;
  }

  private void saveIndex() {
    Packer packer = new Packer();
    packer.writeLong(heldThrough);
    packer.writeLong(segments.size());
    for (Segment segment : segments) {
      packer.writeLong(segment.page());
      packer.writeLong(segment.afterCut());
    }
    shelf.setValue(packer.pack());
  }
}
