package dev.composite.operators.gate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.composite.config.table.TableRow;
import dev.composite.operators.flow.Batch;
import dev.composite.operators.flow.Update;
import dev.composite.operators.state.InMemoryState;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class BucketTest {
  @Test
  void aLongHoldGrowsWithTheKeysChangedAndNotWithTheChanges() {
    InMemoryState keyedState = new InMemoryState();
    Bucket bucket = new Bucket(0, keyedState);
    Random random = new Random(1);
    Map<String, Update> latest = new HashMap<>();
    for (long cut = 1; cut <= 5_000; cut++) {
      Update update =
          Update.ofRow("key " + random.nextInt(20), new TableRow("version " + cut, 1, 1));
      latest.put(update.key(), update);
      bucket.add(new Batch(0, 1, Update.FORMAT.pack(update)));
      bucket.writeSegment(cut - 1);
      if (bucket.awaits(Verdict.Action.HOLD, cut)) {
        bucket.hold(cut, true);
      }
      assertThat(keyedState.bytesInPages()).isLessThan(2 * 20 * 30);
    }

    List<Update> sent = new ArrayList<>();
    new Bucket(0, keyedState)
        .release(5_000, true, batch -> new Release.Updates(5_000, batch).forEach(sent::add));
    assertThat(sent).containsExactlyInAnyOrderElementsOf(latest.values());
    assertThat(keyedState.bytesInPages()).isZero();
  }
}
