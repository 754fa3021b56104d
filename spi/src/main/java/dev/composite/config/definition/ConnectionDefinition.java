package dev.composite.config.definition;

import dev.composite.config.value.ValueException;
import java.io.Serializable;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One entry of {@code connections.yaml}. Its {@code ${…}} references stay unresolved here. */
public record ConnectionDefinition(
    @Nullable String reuse, @Nullable Direction role, Settings settings) implements Serializable {

  private static final Duration USUAL_REUSE = Duration.ofMinutes(15);
  private static final Duration LONGEST_REUSE = Duration.ofDays(7);

  public enum Direction {
    SOURCE,
    TARGET
  }

  /** Says nothing, since any property may hold a secret. */
  @Override
  public String toString() {
    return "ConnectionDefinition";
  }

  /** The property that gives its address, such as {@code jdbc}; nothing if it has none. */
  public String kind() {
    return Optional.ofNullable(settings.kind()).map(Kind::name).orElse("");
  }

  /** Whether its connector can be used so, and its {@code role} does not forbid it. */
  public boolean mayBe(Direction use) {
    Kind own = settings.kind();
    return own != null
        && (role == null || role == use)
        && own
            .connectors()
            .kinds(use == Direction.SOURCE ? Kind.Use.SOURCE : Kind.Use.TARGET)
            .stream()
            .anyMatch(kind -> kind.connection().equals(kind()));
  }

  /**
   * How long a whole read may be reused; empty if not at all. Throws a {@link ValueException} if
   * that is written wrongly.
   */
  public Optional<Duration> reuseTime() {
    if (reuse == null || reuse.equalsIgnoreCase("false")) {
      return Optional.empty();
    }
    Duration time =
        reuse.equalsIgnoreCase("true")
            ? USUAL_REUSE
            : (Duration) Scalars.parse(reuse, Duration.class);
    if (time.compareTo(LONGEST_REUSE) > 0) {
      throw new ValueException("A snapshot is reused for at most 7 days.");
    }
    return Optional.of(time);
  }
}
