package dev.composite.testkit;

import dev.composite.config.connection.NamedConnection;
import dev.composite.config.definition.ConnectionDefinition;
import dev.composite.config.definition.Kind;
import dev.composite.config.definition.Options;
import dev.composite.config.definition.Settings;
import dev.composite.config.plan.Target;
import dev.composite.config.plan.TargetContext;
import dev.composite.config.plan.TargetOptions;
import dev.composite.config.value.Json;
import dev.composite.config.value.Schema;
import dev.composite.config.value.Value;
import dev.composite.spi.Connectors;
import dev.composite.spi.TargetMemory;
import dev.composite.spi.TargetRow;
import dev.composite.spi.WholeTableTarget;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Hands tables to a {@link WholeTableTarget} without a job, and is that target's memory. */
public final class DirectDelivery implements TargetMemory {
  private final Set<String> earlier = new TreeSet<>();
  private final Set<String> claimed = new HashSet<>();
  private Clock clock = Clock.fixed(Instant.parse("2026-01-01T00:00:00Z"), ZoneOffset.UTC);
  private String memo = "";

  /** The entry is as connections.yaml would have it, in JSON. */
  public static NamedConnection connection(Class<? extends Options> options, String entry) {
    Map<String, Object> values = new HashMap<>();
    Map<?, ?> written = Json.read(entry, Map.class);
    written.forEach(
        (name, value) ->
            values.put(
                (String) name,
                value instanceof Integer whole ? (Object) whole.longValue() : value));
    Settings settings = new Settings(new Kind(options, "", new Connectors(List.of())), values);
    return new NamedConnection("it", new ConnectionDefinition(null, null, settings), "");
  }

  /** Of a target that takes all columns. */
  public static WholeTableTarget plan(TargetOptions options, NamedConnection connection) {
    Target.Mapping all = new Target.Mapping(Map.of(), Long.MAX_VALUE);
    return (WholeTableTarget)
        options.plan(new TargetContext(connection, all, Optional.empty(), null, Optional.empty()));
  }

  /** The header and each row are texts between commas. */
  public Map<String, String> deliver(WholeTableTarget target, String header, String... rows)
      throws IOException {
    return deliver(
        target,
        header,
        Stream.of(rows).map(row -> Stream.of(row.split(",", -1)).map(Value::of).toList()).toList());
  }

  /**
   * Checks the target, as a job does first. Returns the refusals, by their rows' numbers from 1.
   */
  public Map<String, String> deliver(WholeTableTarget target, String header, List<List<Value>> rows)
      throws IOException {
    earlier.addAll(claimed);
    claimed.clear();
    target.check(memo);
    return target.replace(
        Schema.untyped(List.of(header.split(",", -1))),
        1,
        IntStream.range(0, rows.size())
            .mapToObj(row -> new TargetRow(String.valueOf(row + 1), 1, false, rows.get(row))),
        this);
  }

  public void letPass(Duration time) {
    clock = Clock.offset(clock, time);
  }

  @Override
  public Clock clock() {
    return clock;
  }

  @Override
  public String memo() {
    return memo;
  }

  @Override
  public void remember(String memo) {
    this.memo = memo;
  }

  @Override
  public Set<String> claim(Collection<String> places) {
    Set<String> taken = new HashSet<>(places);
    taken.retainAll(claimed);
    claimed.addAll(places);
    places.forEach(earlier::remove);
    return taken;
  }

  @Override
  public void clearUnclaimed(Clearing clearing) throws IOException {
    if (!earlier.isEmpty() && clearing.clear(List.copyOf(earlier))) {
      earlier.clear();
    }
  }
}
