package dev.composite.connectors.adaptive;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.function.Function;
import org.apache.commons.text.StringEscapeUtils;
import org.jspecify.annotations.Nullable;

/** One element of a request. Every name is ours, and every value is escaped. */
record Xml(String name, String attributes, String content) {
  static Xml element(String name) {
    return new Xml(name, "", "");
  }

  static String escape(String text) {
    return StringEscapeUtils.escapeXml10(text);
  }

  /** Null leaves it out. */
  Xml with(String attribute, @Nullable Object value) {
    return value == null
        ? this
        : new Xml(
            name, attributes + " " + attribute + "=\"" + escape(value.toString()) + "\"", content);
  }

  Xml holding(List<Xml> children) {
    return new Xml(
        name, attributes, content + children.stream().map(Xml::toString).collect(joining()));
  }

  /** With one child for each item. */
  <T> Xml holding(List<T> items, Function<T, Xml> child) {
    return holding(items.stream().map(child).toList());
  }

  Xml saying(String text) {
    return new Xml(name, attributes, escape(text));
  }

  /** Without the end tag. */
  String opened() {
    return "<" + name + attributes + ">" + content;
  }

  @Override
  public String toString() {
    return content.isEmpty() ? "<" + name + attributes + "/>" : opened() + "</" + name + ">";
  }
}
