package dev.composite.config.definition;

import static java.util.stream.Collectors.joining;

import dev.composite.spi.Connectors;
import java.io.Serializable;
import java.lang.annotation.Annotation;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What a connection, a source or a target says beyond the properties that all of them have.
 *
 * @param kind null if no property names one
 * @param values those that are set, even the ones that belong to another kind
 */
public record Settings(@Nullable Kind kind, Map<String, Object> values) implements Serializable {
  public static final Settings NONE = new Settings(null, Map.of());

  /** Those of a source that is one local file. */
  public static Settings ofFile(String path, Connectors connectors) {
    Kind file =
        connectors.kinds(Kind.Use.SOURCE).stream()
            .filter(kind -> kind.name().equals("file"))
            .findFirst()
            .orElseThrow();
    return new Settings(file, Map.of("file", path));
  }

  /** The values as an options record: the kind's own, or a format's. */
  public <T extends Options> T as(Class<T> options) {
    return Records.create(
        options,
        component -> values.getOrDefault(Kind.nameOf(component), Records.unset(component)));
  }

  /** The kind's own options record. */
  public Optional<Options> options() {
    return Optional.ofNullable(kind).map(known -> as(known.options()));
  }

  /** Null unless it is set. */
  public @Nullable String text(String property) {
    return values.get(property) instanceof String text ? text : null;
  }

  @SuppressWarnings("unchecked") // The binder makes no other maps.
  public Map<String, String> textMap(String property) {
    return values.get(property) instanceof Map<?, ?> map ? (Map<String, String>) map : Map.of();
  }

  /** The value that names the kind, such as the table or the server's address; or nothing. */
  public String subject() {
    return kind == null ? "" : String.valueOf(values.get(kind.name()));
  }

  /** Without the properties of other kinds. */
  public Settings own() {
    Map<String, Object> own = new TreeMap<>(values);
    own.keySet().retainAll(kind == null ? Set.of() : kind.properties().keySet());
    return new Settings(kind, own);
  }

  public boolean isMarked(String property, Class<? extends Annotation> mark) {
    return kind != null && kind.marks(property, mark);
  }

  /** Reports a missing kind, the properties of other kinds, and what the options find wrong. */
  public void check(Kind.Use use, Connectors connectors, Checks checks) {
    if (kind == null) {
      checks.report(
          ProblemCode.MISSING_PROPERTY,
          "This %s does not say what kind it is. Add %s."
              .formatted(use.noun(), either(connectors.kinds(use))));
      return;
    }
    Map<String, Object> foreign = new TreeMap<>(values);
    foreign.keySet().removeAll(kind.properties().keySet());
    foreign.values().removeIf(value -> value.toString().isBlank());
    foreign.keySet().forEach(property -> reportForeign(property, kind, use, checks));
    kind.records().forEach(record -> as(record).check(checks));
  }

  private static void reportForeign(String property, Kind kind, Kind.Use use, Checks checks) {
    List<Kind> owners =
        kind.connectors().kinds(use).stream()
            .filter(other -> other.properties().containsKey(property))
            .toList();
    if (owners.stream().anyMatch(owner -> owner.name().equals(property))) {
      checks.report(
          use == Kind.Use.CONNECTION
              ? ProblemCode.MISSING_PROPERTY
              : ProblemCode.CONFLICTING_PROPERTIES,
          "A %s has `%s` or `%s`, not both. Keep one."
              .formatted(use.noun(), kind.name(), property));
    } else {
      checks.report(
          property,
          ProblemCode.UNKNOWN_PROPERTY,
          "`%s` is for a %s with %s, and this one has `%s`. Remove it."
              .formatted(property, use.noun(), either(owners), kind.name()));
    }
  }

  private static String either(List<Kind> kinds) {
    return kinds.stream().map(kind -> "`" + kind.name() + "`").distinct().collect(joining(" or "));
  }
}
