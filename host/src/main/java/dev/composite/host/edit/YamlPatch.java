package dev.composite.host.edit;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.nodes.CollectionNode;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;

/**
 * Changes a YAML text as little as will make it say something else. An entry or an item that stays
 * keeps its lines, and any keeps its comments.
 */
final class YamlPatch {
  /**
   * An entry of a block mapping, or an item of a block list, which has no name.
   *
   * @param lead the lines of comments above it
   * @param end of its last line
   */
  private record Span(@Nullable String name, Node value, String lead, int start, int end) {}

  private final int[] text;
  private final BitSet inScalars = new BitSet();
  private final MappingNode root;
  private final List<String> order;

  /**
   * The text has plain line ends, and one at its end. A new top-level property goes where the order
   * has it.
   */
  YamlPatch(String yaml, MappingNode root, List<String> order) {
    text = yaml.codePoints().toArray();
    this.root = root;
    this.order = order;
    markScalars(root);
  }

  /** The caller must check the result, since anchors and merges may not survive. */
  String to(YamlMap after) {
    if (!isBlock(root)) {
      return anew(after);
    }
    List<Span> parts = partsOf(root, 0);
    return entries(parts, after, 0)
        + slice(Math.min(text.length, parts.get(parts.size() - 1).end() + 1), text.length);
  }

  /** With all comments at the top. */
  String anew(YamlMap after) {
    return asLines(comments(0, text.length), 0)
        + after.names().stream()
            .map(name -> YamlTrees.write(name, requireNonNull(after.entries().get(name))))
            .collect(joining());
  }

  private String entries(List<Span> parts, YamlMap after, int column) {
    Map<String, Span> known = new LinkedHashMap<>();
    parts.forEach(part -> known.put(part.name(), part));
    List<String> names = new ArrayList<>(known.keySet());
    for (String name : after.names()) {
      if (!known.containsKey(name)) {
        names.add(column > 0 ? names.size() : placeOf(name, names), name);
      }
    }
    StringBuilder lines = new StringBuilder();
    for (String name : names) {
      Span part = known.get(name);
      Object value = after.entries().get(name);
      if (value != null) {
        lines.append(
            part == null ? fresh(name, value, column) + "\n" : patched(part, value, column));
      } else if (part != null && !part.lead().isBlank()) {
        lines.append(part.lead());
      }
    }
    return lines.toString();
  }

  private int placeOf(String name, List<String> names) {
    // A comment at the top is about the whole file, and stays there.
    return IntStream.range(Character.isLetter(text[0]) ? 0 : 1, names.size())
        .filter(index -> order.indexOf(names.get(index)) > order.indexOf(name))
        .findFirst()
        .orElse(names.size());
  }

  /** An item is recognised by being equal, else by its name, else by being left over. */
  private String items(List<Span> parts, List<?> after, int column) {
    List<Span> spare = new ArrayList<>(parts);
    Map<Integer, Span> known = new HashMap<>();
    List<BiPredicate<Object, Object>> likenesses =
        List.of(
            Object::equals,
            (old, item) -> identity(old).equals(identity(item)),
            (old, item) -> true);
    for (BiPredicate<Object, Object> isLike : likenesses) {
      for (int index = 0; index < after.size(); index++) {
        Object item = after.get(index);
        known.computeIfAbsent(
            index,
            unused ->
                spare.stream()
                    .filter(part -> isLike.test(YamlTrees.read(part.value()), item))
                    .findFirst()
                    .orElse(null));
        spare.remove(known.get(index));
      }
    }
    return IntStream.range(0, after.size())
        .mapToObj(
            index ->
                known.containsKey(index)
                    ? patched(known.get(index), after.get(index), column)
                    : fresh(null, after.get(index), column) + "\n")
        .collect(joining());
  }

  private static Object identity(Object item) {
    return item instanceof YamlMap named ? named.text("name", named.text("alias")) : item;
  }

  private String patched(Span part, Object value, int column) {
    Node old = part.value();
    String indent = " ".repeat(column);
    if (YamlTrees.read(old).equals(value)) {
      return part.lead() + indent + slice(part.start(), part.end()) + "\n";
    }
    boolean isAlike =
        old instanceof MappingNode
            ? value instanceof YamlMap mapping && !mapping.names().isEmpty()
            : value instanceof List<?> list && !list.isEmpty();
    if (!isBlock(old) || !isAlike || start(old) < part.start()) {
      List<String> comments = comments(part.start(), part.end());
      String written = fresh(part.name(), value, column);
      return comments.size() == 1 && !written.contains("\n")
          ? part.lead() + written + " " + comments.get(0) + "\n"
          : part.lead() + asLines(comments, column) + written + "\n";
    }
    boolean followsADash = start(old) < lineEnd(part.start());
    int from = followsADash ? start(old) : lineEnd(part.start()) + 1;
    int inner = old.getStartMark().getColumn();
    String content =
        value instanceof YamlMap mapping
            ? entries(partsOf(old, from), mapping, inner)
            : items(partsOf(old, from), (List<?>) value, inner);
    return part.lead()
        + indent
        + slice(part.start(), from)
        + (followsADash ? content.stripLeading() : content);
  }

  private static String fresh(@Nullable String name, Object value, int column) {
    boolean takesLines =
        name != null
            && (column == 0
                || (value instanceof List<?> list
                    && list.stream().anyMatch(YamlMap.class::isInstance)));
    return (takesLines
            ? YamlTrees.write(requireNonNull(name), value)
            : YamlTrees.writeLine(name, value))
        .indent(column)
        .stripTrailing();
  }

  private List<Span> partsOf(Node block, int from) {
    List<Span> parts = new ArrayList<>();
    int next = from;
    List<Node> values = children(block);
    for (int index = 0; index < values.size(); index++) {
      int start = firstCode(next);
      Node key =
          block instanceof MappingNode mapping ? mapping.getValue().get(index).getKeyNode() : null;
      int end = lineEnd(Math.max(start, end(values.get(index)) - 1));
      String name = key == null ? null : String.valueOf(YamlTrees.read(key));
      String lead = slice(next, start).replaceFirst(" *\\z", "");
      parts.add(new Span(name, values.get(index), lead, start, end));
      next = Math.min(text.length, end + 1);
    }
    return parts;
  }

  /** Passes over blank lines, comments, and the mark that starts a document. */
  private int firstCode(int from) {
    int at = from;
    while (at < text.length
        && (Character.isWhitespace(text[at])
            || text[at] == '#'
            || slice(at, lineEnd(at)).startsWith("---"))) {
      at = Character.isWhitespace(text[at]) ? at + 1 : lineEnd(at);
    }
    return at;
  }

  /** A block ends where its last value does, and not at the comments that follow. */
  private int end(Node node) {
    if (isBlock(node)) {
      return end(children(node).get(children(node).size() - 1));
    }
    int end = Math.min(text.length, node.getEndMark().getIndex());
    while (end > 0 && Character.isWhitespace(text[end - 1])) {
      end--;
    }
    return end;
  }

  private List<String> comments(int from, int to) {
    List<String> comments = new ArrayList<>();
    for (int at = from; at < to; at++) {
      if (text[at] == '#' && !inScalars.get(at)) {
        comments.add(slice(at, lineEnd(at)));
        at = lineEnd(at);
      }
    }
    return comments;
  }

  private void markScalars(Node node) {
    if (node instanceof ScalarNode) {
      inScalars.set(start(node), node.getEndMark().getIndex());
    }
    if (node instanceof MappingNode mapping) {
      mapping.getValue().forEach(entry -> markScalars(entry.getKeyNode()));
    }
    children(node).forEach(this::markScalars);
  }

  private static List<Node> children(Node node) {
    if (node instanceof MappingNode mapping) {
      return mapping.getValue().stream().map(NodeTuple::getValueNode).toList();
    }
    return node instanceof SequenceNode list ? list.getValue() : List.of();
  }

  private static boolean isBlock(Node node) {
    return node instanceof CollectionNode<?> collection
        && collection.getFlowStyle() == DumperOptions.FlowStyle.BLOCK;
  }

  private static String asLines(List<String> comments, int column) {
    return comments.stream().map(comment -> comment.indent(column)).collect(joining());
  }

  private static int start(Node node) {
    return node.getStartMark().getIndex();
  }

  private int lineEnd(int from) {
    int at = from;
    while (at < text.length && text[at] != '\n') {
      at++;
    }
    return at;
  }

  private String slice(int from, int to) {
    return new String(text, from, to - from);
  }
}
