package dev.composite.operators.join;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class WorstKeysTest {
  @Test
  void itHasTheWorstKeysOrSaysThatItNoLongerKnowsThem() {
    Random random = new Random(1);
    Map<String, Long> all = new HashMap<>();
    WorstKeys keys = new WorstKeys();
    int depletions = 0;
    for (int step = 0; step < 6_000; step++) {
      String key = "k" + random.nextInt(600);
      long multiplied = step < 1_500 ? 1 + random.nextInt(10_000) : all.getOrDefault(key, 0L) / 3;
      all.put(key, multiplied);
      keys.set(new WorstKeys.Ranked(key, multiplied, null));
      if (keys.isDepleted()) {
        depletions++;
        WorstKeys recounted = new WorstKeys();
        all.forEach((known, count) -> recounted.set(new WorstKeys.Ranked(known, count, null)));
        keys = recounted;
      }
      assertThat(keys.worst().map(WorstKeys.Ranked::multiplied).toList())
          .isEqualTo(
              all.values().stream()
                  .filter(count -> count > 0)
                  .sorted(Comparator.reverseOrder())
                  .limit(WorstKeys.REPORTED)
                  .toList());
    }
    assertThat(depletions).isBetween(1, 30);
  }
}
