package dev.composite.store.log;

import dev.composite.config.value.Json;
import dev.composite.packed.Packed;
import dev.composite.packed.Packer;
import dev.composite.packed.Unpacker;
import dev.composite.store.JobScope;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A segment on its way from a subtask of the gate to the commit of its window.
 *
 * @param subtask no other has any of its keys
 * @param carried its blocks, unless they have been appended to the store
 */
public record SealedSegment(String channel, int subtask, Segment segment, List<Packed> carried) {
  /** Up to this, the commit writes the blocks, which spares a connection and a transaction. */
  private static final int MOST_BYTES_CARRIED = 32 << 10;

  /** Empty if there are no entries. */
  public static <T extends LogEntry<T>> Optional<SealedSegment> of(
      EntryFormat<T> format, int subtask, Stream<T> sorted) {
    List<Packed> blocks = new ArrayList<>();
    return SegmentWriter.write(sorted, (id, number, block) -> blocks.add(Packed.wrap(block)))
        .map(segment -> new SealedSegment(format.channel(), subtask, segment, blocks));
  }

  public static SealedSegment read(Unpacker unpacker) {
    return new SealedSegment(
        unpacker.readText(),
        unpacker.readInt(),
        Json.read(unpacker.readText(), Segment.class),
        unpacker.readList(unpacker::readPacked));
  }

  public void write(Packer packer) {
    packer.writeText(channel);
    packer.writeLong(subtask);
    packer.writeText(Json.write(segment));
    packer.writeLong(carried.size());
    carried.forEach(packer::writePacked);
  }

  public boolean isTooLargeToCarry() {
    return carried.stream().mapToLong(Packed::size).sum() > MOST_BYTES_CARRIED;
  }

  /** Makes its blocks durable. No reader knows of them until a commit names the segment. */
  public SealedSegment appendTo(JobScope job) {
    job.append((handle, table) -> new Blocks(handle, table.tableId()).addCarried(List.of(this)));
    return new SealedSegment(channel, subtask, segment, List.of());
  }
}
