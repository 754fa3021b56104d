package dev.composite.console.form;

import static java.util.Objects.requireNonNullElse;

import dev.composite.config.definition.ConnectionDefinition;
import dev.composite.config.definition.ConnectionDefinition.Direction;
import dev.composite.config.definition.Kind;
import dev.composite.config.definition.Options;
import dev.composite.config.definition.Problem;
import dev.composite.config.value.Texts;
import dev.composite.config.workspace.Workspace;
import dev.composite.host.edit.Pointer;
import dev.composite.host.edit.YamlMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The places that a draft could read from or write to: the workspace itself, and each connection.
 */
public record Origins(Workspace workspace, Kind.Use use) {

  /** Those that may be used so, and those that are too broken to tell. */
  public List<String> connections() {
    Direction role = use == Kind.Use.SOURCE ? Direction.SOURCE : Direction.TARGET;
    return workspace.connections().entrySet().stream()
        .filter(
            entry ->
                entry.getValue().kind().isEmpty()
                    || (requireNonNullElse(entry.getValue().role(), role) == role
                        && !kindsOf(entry.getKey()).isEmpty()))
        .map(Map.Entry::getKey)
        .toList();
  }

  /** What keeps a connection from being used. */
  public List<Problem> problemsOf(String connection) {
    return workspace.connections().containsKey(connection)
        ? workspace.problemsOfConnection(connection).stream().filter(Problem::isError).toList()
        : List.of();
  }

  /** A file may be in the workspace, or behind a connection. */
  public List<Kind> kindsOf(String connection) {
    ConnectionDefinition known = workspace.connections().get(connection);
    return workspace.connectors().kinds(use).stream()
        .filter(
            kind ->
                known == null
                    ? connection.isEmpty()
                        && (kind.connection().isEmpty()
                            || kind.marks(kind.name(), Options.LocalPath.class))
                    : !known.kind().isEmpty() && kind.connection().equals(known.kind()))
        .toList();
  }

  /** The kind that a source or a target names, or else the first that its connection has. */
  public Optional<Kind> kindOf(YamlMap entry) {
    List<Kind> own = kindsOf(entry.text("connection"));
    return Stream.concat(own.stream(), workspace.connectors().kinds(use).stream())
        .filter(kind -> entry.has(kind.name()))
        .findFirst()
        .or(() -> own.stream().findFirst());
  }

  /** The connector's properties: the one that names what is read or written, and then the rest. */
  public List<Property> propertiesOf(Pointer entry, YamlMap draft) {
    return kindOf(entry.mapping(draft)).map(kind -> Property.allOf(kind, entry)).orElse(List.of());
  }

  /** For a heading. */
  public String describe(YamlMap entry) {
    String subject = kindOf(entry).map(kind -> Texts.excerpt(entry.text(kind.name()))).orElse("");
    return entry.has("connection") ? entry.text("connection") + " · " + subject : subject;
  }
}
