package dev.composite.config.plan;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.composite.config.connection.NamedConnection;
import dev.composite.config.definition.Checks;
import dev.composite.config.definition.ConnectionDefinition;
import dev.composite.config.definition.Kind;
import dev.composite.config.definition.ProblemCode;
import dev.composite.config.definition.Scalars;
import dev.composite.config.definition.Settings;
import dev.composite.config.value.Suggestions;
import dev.composite.spi.Connectors;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds the connections that a definition names, and checks that each fits its use. */
public record ConnectionResolver(
    Map<String, ConnectionDefinition> connections, String workspace, Connectors connectors) {
  private static final ConnectionDefinition UNKNOWN =
      new ConnectionDefinition(null, null, Settings.NONE);

  /** The settings are those of the source or the target that names it. */
  NamedConnection find(
      @Nullable String name, Settings user, ConnectionDefinition.Direction role, Checks checks) {
    String kind = requireNonNull(user.kind()).connection();
    Checks here = checks.at("connection");
    ConnectionDefinition found = name == null ? null : connections.get(name);
    if (name == null) {
      checks.missing(
          "connection",
          "Add `connection`, with the name of a `" + kind + "` connection in connections.yaml.");
    } else if (found == null) {
      here.report(
          ProblemCode.UNKNOWN_CONNECTION,
          "connections.yaml has no connection `%s`. %s"
              .formatted(name, Suggestions.choose(name, connections.keySet())));
    } else if (!found.kind().equals(kind)) {
      here.report(
          ProblemCode.WRONG_CONNECTION,
          "`%s` is not a `%s` connection. Name one that is.".formatted(name, kind));
    } else if (found.role() != null && found.role() != role) {
      here.report(
          ProblemCode.WRONG_CONNECTION,
          "`%s` has `role: %s`, so it is only a %<s. Name another connection."
              .formatted(name, Scalars.spell(found.role())));
    }
    return new NamedConnection(
        requireNonNullElse(name, ""), requireNonNullElse(found, UNKNOWN), workspace);
  }

  /**
   * Reports a connection to a system that has no kind of source at all, and returns whether it is
   * one.
   */
  boolean refusesAsSource(@Nullable String name, Checks checks) {
    String kind = name == null ? "" : connections.getOrDefault(name, UNKNOWN).kind();
    boolean refuses =
        !kind.isEmpty()
            && connectors.kinds(Kind.Use.SOURCE).stream()
                .noneMatch(source -> source.connection().equals(kind));
    if (refuses) {
      String message =
          "`%s` is a `%s` connection, which is only a target. Move it to `bound`, or name another"
              + " connection.";
      checks.report("connection", ProblemCode.WRONG_CONNECTION, message.formatted(name, kind));
    }
    return refuses;
  }
}
