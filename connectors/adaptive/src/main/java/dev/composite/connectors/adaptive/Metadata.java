package dev.composite.connectors.adaptive;

import dev.composite.config.value.Suggestions;
import dev.composite.connectors.adaptive.Reply.XmlElement;
import dev.composite.spi.ConnectorException;
import java.io.IOException;
import java.io.Writer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What an instance can list. */
enum Metadata {
  VERSIONS("version", "exportVersions", "version", "name"),
  ACCOUNTS("accounts", "exportAccounts", "account", "code"),
  LEVELS("levels", "exportLevels", "level", "code"),
  DIMENSIONS("dimensions", "exportDimensions", "dimension", "name");

  /** The property of a definition that names these. */
  final String property;

  private final String method;
  private final String element;
  private final String identity;

  Metadata(String property, String method, String element, String identity) {
    this.property = property;
    this.method = method;
    this.element = element;
    this.identity = identity;
  }

  /** Each one, by the name or the code that a definition gives. */
  Map<String, XmlElement> list(Adaptive adaptive) throws IOException {
    return list(
        adaptive,
        this == DIMENSIONS
            ? List.of(Xml.element("include").with("dimensionValues", false))
            : List.of());
  }

  Map<String, XmlElement> list(Adaptive adaptive, List<Xml> request) throws IOException {
    Map<String, XmlElement> all = new LinkedHashMap<>();
    adaptive
        .export(Adaptive.method(method), request, Writer.nullWriter(), "Check the user's rights.")
        .document()
        .all(element)
        .filter(item -> !item.attribute(identity).isEmpty())
        .filter(item -> !item.attribute("type").equals("VERSION_FOLDER"))
        .forEach(item -> all.put(item.attribute(identity), item));
    return all;
  }

  /** Throws if there is none of that name. */
  XmlElement find(String name, Map<String, XmlElement> all) {
    XmlElement found = all.get(name);
    if (found == null) {
      throw ConnectorException.unavailable(
          "Adaptive Planning has no %s `%s` that this user may see. Mend `%s`. %s"
              .formatted(element, name, property, Suggestions.choose(name, all.keySet())));
    }
    return found;
  }
}
