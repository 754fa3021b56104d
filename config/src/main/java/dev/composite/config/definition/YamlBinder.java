package dev.composite.config.definition;

import static java.util.Objects.requireNonNullElse;

import dev.composite.config.table.ActivityCode;
import dev.composite.config.value.Suggestions;
import dev.composite.config.value.Texts;
import dev.composite.config.value.ValueException;
import dev.composite.spi.Connectors;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;

/**
 * Binds YAML nodes to the model's records. Unlike Jackson, it knows each value's line and goes on
 * past every mistake, so that all are reported at once: what cannot be bound is null, or an empty
 * list or map. Scalars are taken as written, so {@code no} and {@code 001} stay text.
 */
record YamlBinder(
    Problems problems, Map<String, ConnectionDefinition> connections, Connectors connectors) {
  /** The records that have the properties of every kind, and take those of one. */
  private static final Map<Class<?>, Kind.Use> USES =
      Map.of(
          ConnectionDefinition.class, Kind.Use.CONNECTION,
          SourceDefinition.class, Kind.Use.SOURCE,
          BoundDefinition.class, Kind.Use.TARGET,
          Definition.ActivityDefinition.class, Kind.Use.ACTIVITY,
          Definition.Notify.class, Kind.Use.NOTICE);

  <T> T bindRecord(@Nullable Node node, Class<T> type, Place place) {
    Map<String, Node> properties = properties(node, place);
    List<Kind> kinds = USES.containsKey(type) ? connectors.kinds(USES.get(type)) : List.of();
    Set<String> known =
        Records.componentsOf(type).stream()
            .filter(component -> component.getType() != Settings.class)
            .map(Kind::nameOf)
            .collect(Collectors.toCollection(LinkedHashSet::new));
    Map<String, Node> others = new LinkedHashMap<>(properties);
    others.keySet().removeAll(known);
    kinds.forEach(kind -> known.addAll(kind.properties().keySet()));
    for (String name : properties.keySet()) {
      if (!known.contains(name)) {
        problems.add(place.at(name), ProblemCode.UNKNOWN_PROPERTY, unknownProperty(name, known));
      }
    }
    Settings settings = bindSettings(others, inOrderOfFit(kinds, properties), place);
    return Records.create(
        type,
        part -> {
          String name = Kind.nameOf(part);
          return part.getType() == Settings.class
              ? settings
              : bind(properties.get(name), part.getGenericType(), place.at(name));
        });
  }

  /**
   * A property of another kind is bound as that kind would, so that it can be named and told apart.
   */
  private Settings bindSettings(Map<String, Node> properties, List<Kind> kinds, Place place) {
    Map<String, Object> values = new TreeMap<>();
    properties.forEach(
        (name, node) ->
            kinds.stream()
                .flatMap(kind -> Stream.ofNullable(kind.properties().get(name)))
                .findFirst()
                .map(component -> bind(node, component.getGenericType(), place.at(name)))
                .filter(value -> !value.equals(List.of()) && !value.equals(Map.of()))
                .ifPresent(value -> values.put(name, value)));
    Optional<Kind> named =
        kinds.stream()
            .filter(kind -> !values.getOrDefault(kind.name(), "").toString().isBlank())
            .findFirst();
    return new Settings(named.orElse(null), Collections.unmodifiableMap(values));
  }

  /** Two connectors may both have a {@code table}, so the connection's own kinds go first. */
  private List<Kind> inOrderOfFit(List<Kind> kinds, Map<String, Node> properties) {
    ConnectionDefinition connection =
        properties.get("connection") instanceof ScalarNode name
            ? connections.get(name.getValue())
            : null;
    Comparator<Kind> fit =
        Comparator.comparing((Kind kind) -> properties.containsKey(kind.name()))
            .thenComparing(
                kind -> connection != null && kind.connection().equals(connection.kind()))
            .thenComparing(
                kind ->
                    kind.properties().keySet().stream().filter(properties::containsKey).count());
    return kinds.stream().sorted(fit.reversed()).toList();
  }

  /** A mapping's entries in their order, with those that {@code <<} merges in. */
  Map<String, Node> properties(@Nullable Node node, Place place) {
    Map<String, Node> properties = new LinkedHashMap<>();
    if (!(node instanceof MappingNode mapping)) {
      if (node != null && !isBlank(node)) {
        problems.addMalformed(place, describe(place) + " must be a mapping, as in {name: value}.");
      }
      return properties;
    }
    List<Node> merged = new ArrayList<>();
    for (NodeTuple entry : mapping.getValue()) {
      if (entry.getKeyNode().getTag().equals(Tag.MERGE)) {
        merged.addAll(items(entry.getValueNode()));
      } else {
        addProperty(entry, properties, place);
      }
    }
    merged.forEach(other -> properties(other, place).forEach(properties::putIfAbsent));
    return properties;
  }

  private void addProperty(NodeTuple entry, Map<String, Node> properties, Place place) {
    int line = line(entry.getKeyNode());
    if (!(entry.getKeyNode() instanceof ScalarNode key)) {
      problems.add(
          line, ProblemCode.INVALID_VALUE, "A property's name must be text. Put quotes around it.");
    } else if (properties.putIfAbsent(key.getValue(), entry.getValueNode()) != null) {
      problems.add(
          line,
          ProblemCode.DUPLICATE_PROPERTY,
          "`" + problems.shown(key.getValue()) + "` is given twice. Keep one.");
    } else {
      problems.locate(place.at(key.getValue()), line);
    }
  }

  private @Nullable Object bind(@Nullable Node node, Type type, Place place) {
    if (type instanceof ParameterizedType generic) {
      return generic.getRawType() == List.class
          ? bindList(node, (Class<?>) generic.getActualTypeArguments()[0], place)
          : bindMap(node, (Class<?>) generic.getActualTypeArguments()[1], place);
    }
    if (node == null || (isBlank(node) && type != UnionDefinition.class)) {
      return null;
    }
    return bindPresent(node, (Class<?>) type, place);
  }

  private @Nullable Object bindPresent(Node node, Class<?> type, Place place) {
    if (type == Definition.Columns.class) {
      return bindColumns(node, place);
    }
    if (type == TestDefinition.ExampleRows.class) {
      return new YamlRows(this, place).bind(node);
    }
    if (type == TestDefinition.Codes.class) {
      return new TestDefinition.Codes(bindList(node, ActivityCode.class, place));
    }
    if (type == Definition.KeyColumn.class && node instanceof ScalarNode name) {
      return new Definition.KeyColumn(name.getValue(), null);
    }
    if (type.isRecord()) {
      return bindRecord(node, type, place);
    }
    if (!(node instanceof ScalarNode scalar)) {
      problems.addMalformed(
          place,
          describe(place)
              + " must be a single value. If it starts with [ or {, put quotes around it.");
      return null;
    }
    problems.warnOfVariable(place, scalar.getValue());
    try {
      return Scalars.parse(scalar.getValue(), type);
    } catch (ValueException invalid) {
      String written = problems.shown(Texts.quote(scalar.getValue()));
      problems.addMalformed(
          place, describe(place) + " cannot be " + written + ". " + invalid.reason());
      return null;
    }
  }

  private Definition.@Nullable Columns bindColumns(Node node, Place place) {
    if (!(node instanceof ScalarNode word)) {
      return new Definition.Columns(false, bindList(node, ColumnDefinition.class, place));
    }
    if (!word.getValue().equals("all")) {
      problems.addMalformed(place, "`columns` must be a list of columns, or the word `all`.");
      return null;
    }
    return new Definition.Columns(true, List.of());
  }

  /** One value stands for a list of one. */
  private <T> List<T> bindList(@Nullable Node node, Class<T> itemType, Place place) {
    List<T> bound = new ArrayList<>();
    List<Node> items = node == null || isBlank(node) ? List.of() : items(node);
    for (int index = 0; index < items.size(); index++) {
      problems.locate(place.at(index), line(items.get(index)));
      Object item = bindPresent(items.get(index), itemType, place.at(index));
      if (item != null || itemType == String.class) {
        bound.add(itemType.cast(requireNonNullElse(item, "")));
      }
    }
    return List.copyOf(bound);
  }

  private <T> Map<String, T> bindMap(@Nullable Node node, Class<T> valueType, Place place) {
    Map<String, T> bound = new LinkedHashMap<>();
    for (Map.Entry<String, Node> entry : properties(node, place).entrySet()) {
      Object value = bindPresent(entry.getValue(), valueType, place.at(entry.getKey()));
      if (value != null) {
        bound.put(entry.getKey(), valueType.cast(value));
      }
    }
    return Collections.unmodifiableMap(bound);
  }

  private String unknownProperty(String name, Set<String> known) {
    boolean cutAtComma = name.contains(")") || name.contains("(");
    return "There is no property `"
        + problems.shown(Texts.excerpt(name))
        + "` here. "
        + (cutAtComma
            ? "If it is part of a formula that holds a comma, put quotes around the formula."
            : Suggestions.choose(name, known));
  }

  static List<Node> items(Node node) {
    return node instanceof SequenceNode sequence ? sequence.getValue() : List.of(node);
  }

  static boolean isBlank(Node node) {
    return node instanceof ScalarNode scalar
        && scalar.isPlain()
        && Set.of("", "~", "null").contains(scalar.getValue());
  }

  private String describe(Place place) {
    return place.equals(Place.ROOT) ? "The file" : "`" + problems.shown(place.toString()) + "`";
  }

  private static int line(Node node) {
    return node.getStartMark().getLine() + 1;
  }
}
