package dev.composite.config.definition;

import java.io.Serializable;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One entry of {@code connections.yaml}. Its {@code ${…}} references stay unresolved here. */
public record ConnectionDefinition(
    @Nullable String jdbc,
    @Nullable String user,
    @Nullable String password,
    @Nullable String kafka,
    Map<String, String> properties,
    @Nullable String url,
    Map<String, String> headers,
    @Nullable String reuse,
    @Nullable Role role)
    implements Serializable {

  public enum Role {
    SOURCE,
    TARGET
  }

  /** Says nothing, since any property may hold a secret. */
  @Override
  public String toString() {
    return "ConnectionDefinition";
  }

  /** `jdbc`, `kafka` or `url`. */
  public String kind() {
    if (jdbc != null) {
      return "jdbc";
    }
    return kafka != null ? "kafka" : "url";
  }

  public boolean mayBe(Role use) {
    return role == null || role == use;
  }
}
