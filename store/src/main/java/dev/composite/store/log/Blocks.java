package dev.composite.store.log;

import com.github.luben.zstd.Zstd;
import dev.composite.packed.Unpacker;
import dev.composite.store.StatementBatch;
import java.util.Collection;
import java.util.List;
import org.jdbi.v3.core.Handle;

/** The blocks of one table's segments, within a transaction. */
public record Blocks(Handle handle, long tableId) {
  private static final String INSERT = "INSERT INTO segment_blocks VALUES (?, ?, ?, ?)";
  private static final String OF_SEGMENT =
      " FROM segment_blocks WHERE table_id = ? AND segment_id = ?";

  /** Whether the store has all of a segment that was appended. One that was restored may not. */
  public boolean hasAllOf(SealedSegment sealed) {
    return !sealed.carried().isEmpty()
        || handle
                .select("SELECT count(*)" + OF_SEGMENT, tableId, sealed.segment().id())
                .mapTo(Integer.class)
                .one()
            == sealed.segment().blocks().size();
  }

  /** The ids of the segments that were appended, and that no commit has named. */
  public List<Long> unnamed() {
    String sql =
        """
        SELECT segment_id FROM segment_blocks AS block WHERE table_id = ? AND block_number = 0
          AND NOT EXISTS (SELECT 1 FROM segments
                          WHERE table_id = block.table_id AND segment_id = block.segment_id)
        """;
    return handle.select(sql, tableId).mapTo(Long.class).list();
  }

  public void delete(Collection<Long> segmentIds) {
    try (StatementBatch deletions = new StatementBatch(handle, "DELETE" + OF_SEGMENT)) {
      segmentIds.forEach(id -> deletions.add(tableId, id));
    }
  }

  void add(long segmentId, int number, byte[] block) {
    handle.execute(INSERT, tableId, segmentId, number, block);
  }

  void addCarried(List<SealedSegment> segments) {
    try (StatementBatch inserts = new StatementBatch(handle, INSERT)) {
      for (SealedSegment each : segments) {
        for (int number = 0; number < each.carried().size(); number++) {
          inserts.add(tableId, each.segment().id(), number, each.carried().get(number).unwrap());
        }
      }
    }
  }

  /** Throws a {@link DamagedSegmentException} unless the block is as it was written. */
  Unpacker read(StoredSegment stored, int number) {
    Segment segment = stored.segment();
    String sql = "SELECT content" + OF_SEGMENT + " AND block_number = ?";
    byte[] block =
        handle
            .select(sql, tableId, segment.id(), number)
            .mapTo(byte[].class)
            .findOne()
            .filter(found -> Segment.checksumOf(found) == segment.blocks().get(number).checksum())
            .orElseThrow(() -> new DamagedSegmentException(tableId, stored));
    return new Unpacker(Zstd.decompress(block, (int) Zstd.getFrameContentSize(block)), 0);
  }
}
