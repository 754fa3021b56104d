package dev.composite.operators.rollup;

import static org.assertj.core.api.Assertions.assertThat;

import dev.composite.config.plan.Plan;
import dev.composite.config.value.Decimals;
import dev.composite.config.value.Value;
import dev.composite.config.workspace.Workspace;
import dev.composite.operators.flow.JoinedRow;
import dev.composite.operators.state.InMemoryState;
import dev.composite.operators.state.KeyState;
import dev.composite.packed.Packed;
import dev.composite.spi.Connectors;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GroupTest {
  private static final Path DEFINITIONS = Path.of("src/test/definitions");

  /** Each is some row's {@code updatedAt}, and another's copied value. */
  private static final List<Value> VALUES =
      List.of(
          Value.of("2026-03-01T10:00:00+02:00"),
          Value.of(" 2026-03-01 09:30"),
          Value.of("2026-03-01T09:30:00.500Z"),
          new Value.Timestamp(Instant.parse("2026-03-01T08:00:00Z")),
          Value.of("9999-12-31T23:59:59-05:00"),
          Value.of("2026-03-01T23:59:60.000000000Z"),
          new Value.Date(LocalDate.of(2026, 3, 1)),
          Value.of("-01.50"),
          Value.of(1_772_352_000),
          Value.of("né"),
          Value.TRUE,
          Decimals.divide(Decimals.require(Value.of(2)), Decimals.require(Value.of(3))),
          new Value.Failure("division by zero"),
          Value.EMPTY);

  @ParameterizedTest
  @ValueSource(strings = {"copies", "joined-fields", "stacked-fields"})
  void aGroupIsTheSameInAnyOrderOfItsRowsAndGivesThemAllBack(String name) throws IOException {
    Plan plan = plan(name);
    InMemoryState keyedState = new InMemoryState();
    List<Packed> shuffled = rows(plan);
    Collections.shuffle(shuffled, new Random(1));

    change(plan, keyedState, group -> shuffled.forEach(row -> group.addRow(row, 1)));
    assertThat(keyedState.value()).isEqualTo(groupOf(plan));

    change(plan, keyedState, group -> rows(plan).forEach(row -> group.addRow(row, -1)));
    assertThat(keyedState.value()).isNull();
  }

  @Test
  void theRowWithTheEarlierMomentWinsATie() throws IOException {
    assertThat(
            winnerOf(Value.EMPTY, "2026-03-01T09:30:00Z", Value.EMPTY, "2026-03-01T10:00:00+02:00"))
        .isEqualTo("2026-03-01T10:00:00+02:00");
  }

  @Test
  void theLaterMomentIsTheMoreRecentEvenPastTheYear9999() throws IOException {
    assertThat(
            winnerOf(
                Value.of("2026-03-01T09:30:00Z"),
                "earlier",
                Value.of("9999-12-31T23:59:59-05:00"),
                "later"))
        .isEqualTo("later");
  }

  private static String winnerOf(Value seen, String copied, Value otherSeen, String otherCopied)
      throws IOException {
    Plan plan = plan("copies");
    KeyState state = new KeyState(new InMemoryState(), 50);
    Group group = new Group(plan, GroupLayout.of(plan.output()), state, state.load());
    group.addRow(part(plan, 0, seen, Value.of(copied)), 1);
    group.addRow(part(plan, 0, otherSeen, Value.of(otherCopied)), 1);
    return group.winner().picks().get(1).text();
  }

  static Plan plan(String name) throws IOException {
    return Workspace.load(DEFINITIONS.resolve(name + ".yaml"), Connectors.installed())
        .selected()
        .get(0)
        .plan();
  }

  static Packed groupOf(Plan plan) {
    InMemoryState keyedState = new InMemoryState();
    change(plan, keyedState, group -> rows(plan).forEach(row -> group.addRow(row, 1)));
    return keyedState.value();
  }

  private static void change(Plan plan, InMemoryState keyedState, Consumer<Group> change) {
    KeyState state = new KeyState(keyedState, 50);
    Group group = new Group(plan, GroupLayout.of(plan.output()), state, state.load());
    change.accept(group);
    state.save(group::write);
    state.checkBalanced();
  }

  /** In a join they have the first source, the second, or both. */
  private static List<Packed> rows(Plan plan) {
    List<Packed> rows = new ArrayList<>();
    int sources = plan.sources().size();
    for (int index = 0; index < VALUES.size(); index++) {
      Value seen = VALUES.get(index);
      Value copied = VALUES.get((index + 1) % VALUES.size());
      rows.add(
          plan.combination() == Plan.Combination.JOIN && index % 3 == 0
              ? part(plan, 0, seen, copied).concat(part(plan, 1, copied, seen))
              : part(plan, index % sources, seen, copied));
    }
    return rows;
  }

  private static Packed part(Plan plan, int source, Value seen, Value copied) {
    List<String> names = List.of("id", "seen", "at");
    List<Value> cells = List.of(Value.of("x"), seen, copied);
    List<Value> values = new ArrayList<>();
    plan.sources().get(source).fields().forEach(name -> values.add(cells.get(names.indexOf(name))));
    String prefix = plan.stages().isEmpty() ? "" : plan.aliases().get(source) + ".";
    for (int field = 0; plan.output().allFields() && field < names.size(); field++) {
      values.add(Value.of(prefix + names.get(field)));
      values.add(cells.get(field));
    }
    return new JoinedRow.SourceRow(source, "1", values).pack();
  }
}
