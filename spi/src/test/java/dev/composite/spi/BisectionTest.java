package dev.composite.spi;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class BisectionTest {
  @Test
  void theItemsAtFaultAreFoundInFewAttemptsAndTheOthersGoInOrder() {
    List<Integer> page = IntStream.range(0, 1_000).boxed().toList();
    List<Integer> attempts = new ArrayList<>();
    List<Integer> taken = new ArrayList<>();
    Map<Integer, String> refused = new HashMap<>();

    Bisection.write(
        page,
        items -> {
          attempts.add(items.size());
          if (items.contains(7) || items.contains(999)) {
            return Optional.of("one of " + items.size());
          }
          taken.addAll(items);
          return Optional.empty();
        },
        refused::put);

    assertThat(refused).isEqualTo(Map.of(7, "one of 1", 999, "one of 1"));
    assertThat(taken).hasSize(998).isSorted();
    assertThat(attempts).hasSizeLessThan(42);
  }
}
