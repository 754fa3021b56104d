package dev.composite.job.publish;

import dev.composite.operators.codec.PackedCodec;
import dev.composite.packed.Packed;
import dev.composite.packed.Packer;
import dev.composite.packed.Unpacker;
import dev.composite.store.log.SealedSegment;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.runtime.state.StateInitializationContext;

/**
 * The segments that the gate has sealed, and that no commit has had yet. They are the writer's
 * state, as in any sink that commits in two phases: after a restore, just these are committed.
 */
final class UncommittedSegments {
  private record CutSegment(long cut, SealedSegment sealed) {}

  private final ListState<Packed> state;
  private final List<SealedSegment> open = new ArrayList<>();
  private final Deque<CutSegment> cut = new ArrayDeque<>();

  UncommittedSegments(StateInitializationContext context) throws Exception {
    state =
        context
            .getOperatorStateStore()
            .getListState(new ListStateDescriptor<>("segments", PackedCodec.SERIALIZER));
    for (Packed packed : state.get()) {
      Unpacker unpacker = packed.unpack();
      cut.add(new CutSegment(unpacker.readLong(), SealedSegment.read(unpacker)));
    }
  }

  void add(SealedSegment sealed) {
    open.add(sealed);
  }

  /** All that have come belong to this cut, or an earlier one. */
  void cutAt(long number) {
    open.forEach(segment -> cut.add(new CutSegment(number, segment)));
    open.clear();
  }

  /** Those of the cuts so far, in the order in which they came. */
  List<SealedSegment> list() {
    return cut.stream().map(CutSegment::sealed).toList();
  }

  /** Takes out those of the cuts up to one. */
  List<SealedSegment> takeUpTo(long number) {
    List<SealedSegment> taken = new ArrayList<>();
    while (!cut.isEmpty() && cut.getFirst().cut() <= number) {
      taken.add(cut.removeFirst().sealed());
    }
    return taken;
  }

  void clear() {
    cut.clear();
  }

  void snapshot() throws Exception {
    state.clear();
    for (CutSegment segment : cut) {
      Packer packer = new Packer();
      packer.writeLong(segment.cut());
      segment.sealed().write(packer);
      state.add(packer.pack());
    }
  }
}
