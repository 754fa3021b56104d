package dev.composite.operators.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.composite.packed.Packed;
import dev.composite.packed.Packer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BagTest {
  private final InMemoryState keyedState = new InMemoryState();

  @ParameterizedTest
  @ValueSource(ints = {2, 3, 50})
  void equalsASortedMapThroughSpillsAndLeavesNothingBehind(int pageEntries) {
    KeyState state = new KeyState(keyedState, pageEntries);
    NavigableMap<Packed, Long> model = new TreeMap<>();
    Random random = new Random(pageEntries);
    for (int bundle = 0; bundle < 200; bundle++) {
      Bag bag = new Bag(state, state.load());
      for (int change = random.nextInt(bundle % 50 == 0 ? 8_000 : 40); change > 0; change--) {
        Packed item = item(random.nextInt(5_000));
        long before = model.getOrDefault(item, 0L);
        long weight = random.nextInt(3) == 0 ? -before : random.nextInt(4) - 1;
        model.compute(item, (unused, old) -> before + weight == 0 ? null : before + weight);
        assertThat(bag.add(item, weight))
            .isEqualTo(Boolean.compare(before + weight > 0, before > 0));
      }
      List<Map.Entry<Packed, Long>> visited = new ArrayList<>();
      bag.forEach((item, count) -> visited.add(Map.entry(item, count)));
      assertThat(visited)
          .isEqualTo(model.entrySet().stream().filter(entry -> entry.getValue() > 0).toList());
      assertThat(List.of(bag.first(), bag.last(), bag.distinct()))
          .containsExactly(model.firstKey(), model.lastKey(), (long) model.size());
      state.save(bag::write);
    }
    assertThatThrownBy(state::checkBalanced).hasMessageContaining("never been added");

    change(state, bag -> model.forEach((item, count) -> bag.add(item, -count)));
    state.checkBalanced();
    assertThat(keyedState.value()).isNull();
    assertThat(keyedState.pages).isEmpty();
  }

  @Test
  void rowsOfAnyLengthGetShortPagesAndLeaveNoneBehind() {
    KeyState state = new KeyState(keyedState, 50);
    Random random = new Random(1);
    List<Packed> rows = new ArrayList<>();
    for (int number = 0; number < 40; number++) {
      Packer row = new Packer();
      row.writeText(number + "x".repeat(60 + random.nextInt(200)));
      rows.add(row.pack());
    }
    Collections.shuffle(rows, random);

    rows.forEach(row -> addRow(state, row, 1));

    List<Packed> visited = new ArrayList<>();
    Bag.ofRows(state, state.load()).forEach((row, count) -> visited.add(row));
    assertThat(visited).isEqualTo(rows.stream().sorted().toList());
    assertThat(keyedState.pages).hasSizeGreaterThanOrEqualTo(5);
    rows.forEach(row -> addRow(state, row, -1));
    assertThat(keyedState.value()).isNull();
    assertThat(keyedState.pages).isEmpty();
  }

  private static void addRow(KeyState state, Packed row, int weight) {
    Bag bag = Bag.ofRows(state, state.load());
    bag.add(row, weight);
    state.save(bag::write);
  }

  @Test
  void spillsPastAPageAndComesBackAtFourFifths() {
    KeyState state = new KeyState(keyedState, 50);
    change(state, bag -> IntStream.range(0, 50).forEach(number -> bag.add(item(number), 1)));
    assertThat(keyedState.pages).isEmpty();
    change(state, bag -> bag.add(item(50), 1));
    change(state, bag -> IntStream.range(0, 10).forEach(number -> bag.add(item(number), -1)));
    assertThat(keyedState.pages).isNotEmpty();
    change(state, bag -> bag.add(item(10), -1));
    assertThat(keyedState.pages).isEmpty();
  }

  @Test
  void removingTheGreatestAgainAndAgainTouchesFewPages() {
    KeyState state = new KeyState(keyedState, 50);
    change(state, bag -> IntStream.range(0, 200_000).forEach(number -> bag.add(item(number), 1)));
    keyedState.takePageAccesses();
    for (int greatest = 199_999; greatest > 198_000; greatest--) {
      Packed expected = item(greatest - 1);
      change(
          state,
          bag -> {
            bag.add(bag.last(), -1);
            assertThat(bag.last()).isEqualTo(expected);
          });
      assertThat(keyedState.takePageAccesses()).isLessThanOrEqualTo(9);
    }
  }

  private static void change(KeyState state, Consumer<Bag> change) {
    Bag bag = new Bag(state, state.load());
    change.accept(bag);
    state.save(bag::write);
  }

  private static Packed item(int number) {
    Packer packer = new Packer();
    packer.writeText(String.valueOf(1_000_000 + number));
    return packer.pack();
  }
}
