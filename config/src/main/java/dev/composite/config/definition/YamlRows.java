package dev.composite.config.definition;

import static java.util.stream.Collectors.joining;

import dev.composite.config.value.ValueJson;
import java.util.regex.Pattern;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.ScalarNode;

/** Turns a test's rows into a file's content, so that they are read as a source's would be. */
record YamlRows(YamlBinder binder, Place place) {
  /** Any other spelling, such as 007, stays text. */
  private static final Pattern JSON_LITERAL =
      Pattern.compile("true|false|-?(0|[1-9][0-9]{0,40})(\\.[0-9]{1,40})?");

  TestDefinition.ExampleRows bind(Node node) {
    return node instanceof ScalarNode csv
        ? new TestDefinition.ExampleRows("csv", csv.getValue())
        : new TestDefinition.ExampleRows(
            "json",
            YamlBinder.items(node).stream().map(this::object).collect(joining(",\n", "[", "]")));
  }

  private String json(Node node) {
    if (node instanceof MappingNode) {
      return object(node);
    }
    if (!(node instanceof ScalarNode scalar)) {
      return YamlBinder.items(node).stream().map(this::json).collect(joining(",", "[", "]"));
    }
    if (YamlBinder.isBlank(node)) {
      return "null";
    }
    return scalar.isPlain() && JSON_LITERAL.matcher(scalar.getValue()).matches()
        ? scalar.getValue()
        : ValueJson.quoted(scalar.getValue());
  }

  private String object(Node node) {
    return binder.properties(node, place).entrySet().stream()
        .map(cell -> ValueJson.quoted(cell.getKey()) + ":" + json(cell.getValue()))
        .collect(joining(",", "{", "}"));
  }
}
