package dev.composite.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.composite.config.table.ActivityCode;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What every target must do. Extend it, and say how to define and to read yours. */
public abstract class TargetContract extends ConnectorContract {
  private final String source = UUID.randomUUID().toString();

  /** Its own properties, as in {@code connection: app, table: people}. */
  protected abstract String target() throws Exception;

  /** The rows that it holds, less those that are removed: each name, by its id. */
  protected abstract Map<String, String> held() throws Exception;

  /** Has the server refuse some name from now on, and returns one; empty if it refuses none. */
  protected abstract Optional<String> refusedName() throws Exception;

  @Override
  final void define(String connections) throws Exception {
    MemorySystem.named(source).rows.putAll(FIRST);
    table.define(
        connections + "\nkit: {memory: " + source + "}",
        "connection: kit, list: all, every: 100ms",
        "{" + target() + "}");
  }

  @Override
  final ActivityCode unreachable() {
    return ActivityCode.TARGET_UNREACHABLE;
  }

  @Test
  void rowsThatAreSentAgainAreThereOnceAndForgottenOnesGo() throws Exception {
    buildFirst();
    table.loseTheStore();
    change(LATER);

    assertThat(table.build()).isEmpty();
    assertThat(held()).isEqualTo(LATER);
  }

  /** A target that takes the whole table is never sent one that was empty from the start. */
  @Test
  void aNewStoreDoesNotEmptyIt() throws Exception {
    define(connections());
    Map<String, String> many =
        IntStream.range(0, 25).boxed().collect(Collectors.toMap(String::valueOf, id -> "n" + id));
    change(many);
    assertThat(table.build()).isEmpty();
    table.loseTheStore();
    change(Map.of());
    assertThat(table.build()).isSubsetOf(unreachable());
    assertThat(held()).isEqualTo(many);
    change(many);
    assertThat(table.build()).isEmpty();
  }

  @Test
  void aRowThatIsTooLargeIsListedAndTheOthersFlow() throws Exception {
    buildFirst();
    assertOnlyItIsRefused("x".repeat(1_000_001));
  }

  @Test
  void aRowThatTheServerRefusesIsListedAndTheOthersFlow() throws Exception {
    buildFirst();
    Optional<String> name = refusedName();
    assumeTrue(name.isPresent(), "It refuses no row");
    assertOnlyItIsRefused(name.get());
  }

  @Test
  void afterAnOutageItCatchesUpAndIsSentInsertsUpdatesAndRemovals() throws Exception {
    buildFirst();
    change(LATER);
    try (AutoCloseable outage = outage()) {
      table.run();
      table.await(table::errors, List.of(unreachable()));
    }

    table.await(this::held, LATER);
    table.await(table::errors, List.of());

    change(FIRST);
    table.await(this::held, FIRST);
  }

  private void assertOnlyItIsRefused(String name) throws Exception {
    change(Map.of("1", "Anne", "5", name));
    assertThat(table.build()).containsExactly(ActivityCode.NOT_DELIVERED);
    assertThat(held()).isEqualTo(Map.of("1", "Anne"));

    change(Map.of("1", "Anne", "5", "Eva"));
    assertThat(table.build()).isEmpty();
    assertThat(held()).isEqualTo(Map.of("1", "Anne", "5", "Eva"));
  }

  private void buildFirst() throws Exception {
    define(connections());
    assertThat(table.build()).isEmpty();
    assertThat(held()).isEqualTo(FIRST);
  }

  private void change(Map<String, String> rows) {
    MemorySystem.named(source).rows = new ConcurrentHashMap<>(rows);
  }
}
