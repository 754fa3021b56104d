package dev.composite.config.definition;

import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.nodes.Node;

/** Reads the two kinds of YAML file that a workspace has. */
public final class DefinitionReader {
  private DefinitionReader() {}

  /** As much of the definition as could be bound; null if the file is not YAML at all. */
  public static @Nullable Definition readDefinition(Path file, Problems problems) {
    Node root = YamlDocuments.read(file, problems);
    return root == null
        ? null
        : new YamlBinder(problems).bindRecord(root, Definition.class, Place.ROOT);
  }

  public static Map<String, ConnectionDefinition> readConnections(Path file, Problems problems) {
    YamlBinder binder = new YamlBinder(problems);
    Map<String, ConnectionDefinition> connections = new LinkedHashMap<>();
    for (Map.Entry<String, Node> entry :
        binder.properties(YamlDocuments.read(file, problems), Place.ROOT).entrySet()) {
      Place place = Place.of(entry.getKey());
      ConnectionDefinition connection =
          binder.bindRecord(entry.getValue(), ConnectionDefinition.class, place);
      if (Stream.of(connection.jdbc(), connection.kafka(), connection.url())
              .filter(Objects::nonNull)
              .count()
          != 1) {
        problems.add(
            place,
            ProblemCode.MISSING_PROPERTY,
            "Give this connection exactly one of `jdbc`, `kafka` and `url`.");
      }
      connections.put(entry.getKey(), connection);
    }
    return connections;
  }
}
