package dev.composite.host.edit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.composite.config.definition.Problems;
import dev.composite.config.definition.YamlDocuments;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.DumperOptions.FlowStyle;
import org.yaml.snakeyaml.DumperOptions.ScalarStyle;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeId;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.resolver.Resolver;

/** Between YAML's nodes and {@link YamlMap}s. Aliases and merges are expanded. */
public final class YamlTrees {
  private static final int LINE_WIDTH = 100_000;
  private static final Pattern NULL = Pattern.compile("|~|null|Null|NULL|<<");

  private YamlTrees() {}

  static YamlMap read(MappingNode node) {
    Map<String, Object> entries = new LinkedHashMap<>();
    for (NodeTuple entry : node.getValue()) {
      Object value = read(entry.getValueNode());
      if (entry.getKeyNode().getTag().equals(Tag.MERGE)) {
        YamlMap.empty()
            .set("merged", value)
            .mappings("merged")
            .forEach(merged -> merged.entries().forEach(entries::putIfAbsent));
      } else if (entry.getKeyNode() instanceof ScalarNode key) {
        entries.put(key.getValue(), value);
      }
    }
    return new YamlMap(entries);
  }

  /** One property. The items of a list each take a line. */
  static String write(String name, Object value) {
    return serialize(node(new YamlMap(Map.of(name, value)), false));
  }

  /** One property or, without a name, a list's item, on one line. */
  static String writeLine(@Nullable String name, Object value) {
    Node inline = node(value, true);
    Node line =
        name == null
            ? new SequenceNode(Tag.SEQ, List.of(inline), FlowStyle.BLOCK)
            : new MappingNode(
                Tag.MAP, List.of(new NodeTuple(node(name, true), inline)), FlowStyle.BLOCK);
    return serialize(line).strip();
  }

  public static String writeList(List<?> items) {
    return items.isEmpty()
        ? "[]"
        : items.stream().map(item -> writeLine(null, item)).collect(joining("\n"));
  }

  /** Empty unless the text is a YAML list. */
  public static Optional<List<Object>> readList(String text) {
    return YamlDocuments.parse(text.getBytes(UTF_8), new Problems(Path.of("")))
            instanceof SequenceNode list
        ? Optional.of(YamlMap.itemsOf(read(list)))
        : Optional.empty();
  }

  private static String serialize(Node node) {
    DumperOptions options = new DumperOptions();
    options.setWidth(LINE_WIDTH);
    options.setIndicatorIndent(2);
    options.setIndentWithIndicator(true);
    StringWriter text = new StringWriter();
    new Yaml(options).serialize(node, text);
    return text.toString();
  }

  static Object read(Node node) {
    if (node instanceof MappingNode mapping) {
      return read(mapping);
    }
    if (node instanceof SequenceNode sequence) {
      return sequence.getValue().stream().map(YamlTrees::read).toList();
    }
    return ((ScalarNode) node).getValue();
  }

  private static Node node(Object value, boolean inline) {
    if (value instanceof YamlMap mapping) {
      List<NodeTuple> entries = new ArrayList<>();
      for (Map.Entry<String, Object> entry : mapping.entries().entrySet()) {
        entries.add(new NodeTuple(node(entry.getKey(), inline), node(entry.getValue(), inline)));
      }
      return new MappingNode(Tag.MAP, entries, inline ? FlowStyle.FLOW : FlowStyle.BLOCK);
    }
    if (value instanceof List<?> list) {
      boolean onOneLine = inline || list.stream().allMatch(String.class::isInstance);
      return new SequenceNode(
          Tag.SEQ,
          list.stream().map(item -> node(item, true)).toList(),
          onOneLine ? FlowStyle.FLOW : FlowStyle.BLOCK);
    }
    String text = value.toString();
    // With the tag that it would be read with, a number needs no quotes. Values are taken as
    // written in any case.
    Tag tag =
        NULL.matcher(text).matches() ? Tag.STR : new Resolver().resolve(NodeId.scalar, text, true);
    boolean isPlainTag = tag.equals(Tag.INT) || tag.equals(Tag.FLOAT) || tag.equals(Tag.BOOL);
    ScalarStyle style = text.contains("\n") ? ScalarStyle.DOUBLE_QUOTED : ScalarStyle.PLAIN;
    return new ScalarNode(isPlainTag ? tag : Tag.STR, text, null, null, style);
  }
}
