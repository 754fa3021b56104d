package dev.composite.job.poll;

import dev.composite.spi.RawRecord;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * The latest row of a read. The next read has it again, unless it was deleted or its database was
 * set back. It is stored as JSON.
 *
 * @param time its {@code updatedAt}, in a JSON array
 * @param peers how many rows had that time
 */
record LatestRow(String key, String time, long peers) {
  /** Looks through a read for the latest row of the last, and finds its own. */
  static final class LatestRowFinder {
    private final RowTimes times;
    private final @Nullable LatestRow former;
    private final @Nullable BigDecimal formerTime;
    private int formerNowVersusThen = -1;
    private long rowsSinceFormer;
    private @Nullable BigDecimal latestTime;
    private @Nullable LatestRow latest;

    LatestRowFinder(RowTimes times, @Nullable LatestRow former) {
      this.times = times;
      this.former = former;
      formerTime = former == null ? null : times.of(former);
    }

    void see(String key, RawRecord row) {
      BigDecimal time = times.of(row).orElse(null);
      if (time == null) {
        return;
      }
      if (former != null && formerTime != null) {
        int order = time.compareTo(formerTime);
        rowsSinceFormer += order >= 0 ? 1 : 0;
        formerNowVersusThen = key.equals(former.key) ? order : formerNowVersusThen;
      }
      int order = latestTime == null ? 1 : time.compareTo(latestTime);
      if (order > 0) {
        latestTime = time;
        latest = new LatestRow(key, times.written(row), 1);
      } else if (order == 0 && latest != null) {
        latest = new LatestRow(key, latest.time, latest.peers + 1);
      }
    }

    /** Whether the former latest row, or a row of its time, is gone or older than it was. */
    boolean missesFormer() {
      return former != null && (formerNowVersusThen < 0 || rowsSinceFormer < former.peers);
    }

    boolean hasFormerUnchanged() {
      return formerNowVersusThen == 0 && !missesFormer();
    }

    @Nullable LatestRow latest() {
      return latest;
    }
  }
}
