package dev.composite.config.plan;

import static java.util.Objects.requireNonNullElse;

import dev.composite.config.connection.NamedConnection;
import dev.composite.config.definition.ConnectionDefinition;
import dev.composite.config.definition.Place;
import dev.composite.config.definition.ProblemCode;
import dev.composite.config.definition.Problems;
import dev.composite.config.value.Suggestions;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds the connections that a definition names, and checks that each fits its use. */
final class ConnectionResolver {
  private static final Pattern TOPIC = Pattern.compile("(?!\\.\\.?$)[A-Za-z0-9._-]{1,249}");
  private static final ConnectionDefinition UNKNOWN =
      new ConnectionDefinition(null, null, null, null, Map.of(), null, Map.of(), null, null);

  private final Map<String, ConnectionDefinition> connections;
  private final String workspace;
  private final Problems problems;

  ConnectionResolver(
      Map<String, ConnectionDefinition> connections, String workspace, Problems problems) {
    this.connections = connections;
    this.workspace = workspace;
    this.problems = problems;
  }

  String workspace() {
    return workspace;
  }

  NamedConnection database(@Nullable String name, ConnectionDefinition.Role role, Place place) {
    return find(name, role, place, "jdbc", connection -> connection.jdbc() != null);
  }

  NamedConnection web(String name, Place place) {
    return find(
        name,
        ConnectionDefinition.Role.SOURCE,
        place,
        "url",
        connection -> connection.url() != null);
  }

  NamedConnection broker(
      @Nullable String name, String topic, ConnectionDefinition.Role role, Place place) {
    if (!TOPIC.matcher(topic).matches()) {
      problems.add(
          place.at("topic"),
          ProblemCode.INVALID_VALUE,
          "Name a topic, in at most 249 letters, digits, dots, hyphens and underscores.");
    }
    return find(name, role, place, "kafka", connection -> connection.kafka() != null);
  }

  private NamedConnection find(
      @Nullable String name,
      ConnectionDefinition.Role role,
      Place owner,
      String kind,
      Predicate<ConnectionDefinition> fits) {
    Place place = owner.at("connection");
    ConnectionDefinition found = name == null ? null : connections.get(name);
    if (name == null) {
      problems.add(
          place,
          ProblemCode.MISSING_PROPERTY,
          "Add `connection`, with the name of a `" + kind + "` connection in connections.yaml.");
    } else if (found == null) {
      problems.add(
          place,
          ProblemCode.UNKNOWN_CONNECTION,
          "connections.yaml has no connection `"
              + name
              + "`. "
              + Suggestions.choose(name, connections.keySet()));
    } else if (!fits.test(found)) {
      problems.add(
          place,
          ProblemCode.WRONG_CONNECTION,
          "`" + name + "` is not a `" + kind + "` connection. Name one that is.");
    } else if (found.role() != null && found.role() != role) {
      String only = found.role().name().toLowerCase(Locale.ROOT);
      problems.add(
          place,
          ProblemCode.WRONG_CONNECTION,
          "`"
              + name
              + "` has `role: "
              + only
              + "`, so it is only a "
              + only
              + ". Name another connection.");
    }
    return new NamedConnection(
        requireNonNullElse(name, ""), requireNonNullElse(found, UNKNOWN), workspace);
  }
}
