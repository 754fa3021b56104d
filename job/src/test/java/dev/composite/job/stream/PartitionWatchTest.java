package dev.composite.job.stream;

import static org.assertj.core.api.Assertions.assertThat;

import dev.composite.packed.Packer;
import dev.composite.spi.flink.StreamEvent;
import java.time.Duration;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class PartitionWatchTest {
  private static final long HOUR = Duration.ofHours(1).toMillis();
  private static final boolean DELETING = true;
  private static final boolean COMPACTING = false;

  private PartitionWatch watch = new PartitionWatch(10, 0);

  @Test
  void aRunningReaderThatRetentionOvertakesIsFoundOutByItsGap() {
    look(0, 0, 500, false, DELETING);
    assertThat(look(HOUR, 100, 500, false, DELETING)).isEmpty();
    watch.read(100, HOUR + 2);
    watch.read(102, HOUR + 3);
    restart();

    assertThat(look(2 * HOUR, 100, 500, false, DELETING).orElseThrow())
        .contains("offsets 10 to 99");
  }

  @Test
  void anExpiredTransactionMarkerIsNoLoss() {
    look(0, 0, 11, true, DELETING);
    look(HOUR, 0, 11, true, DELETING);
    restart();

    assertThat(look(200 * HOUR, 11, 11, false, DELETING)).isEmpty();
  }

  @Test
  void aGapInAQuietTopicThatIsWatchedIsNoLoss() {
    for (int hour = 0; hour <= 48; hour++) {
      look(hour * HOUR, 0, 11, true, COMPACTING);
    }
    restart();
    look(50 * HOUR, 0, 20, false, COMPACTING);

    assertThat(watch.read(19, 50 * HOUR)).isEmpty();
  }

  @Test
  void afterALongOutageOnlyAGapIsALoss() {
    look(0, 0, 10, true, COMPACTING);
    look(25 * HOUR, 0, 20, true, COMPACTING);
    look(25 * HOUR + 100, 0, 20, true, COMPACTING);

    assertThat(watch.read(10, 25 * HOUR + 200)).isEmpty();
    assertThat(watch.read(19, 25 * HOUR + 200).orElseThrow()).contains("delete.retention.ms");
  }

  private Optional<String> look(
      long at, long beginning, long end, boolean waiting, boolean deletes) {
    long tombstones = deletes ? Long.MAX_VALUE : 24 * HOUR;
    return watch.see(
        new StreamEvent.PartitionStatus(
            0, 1, at, beginning, 10, end, waiting, deletes, tombstones));
  }

  private void restart() {
    Packer packer = new Packer();
    watch.write(packer);
    watch = PartitionWatch.restore(packer.pack().unpack());
  }
}
