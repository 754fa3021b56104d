package dev.composite.config.definition;

import dev.composite.spi.Connectors;
import java.io.Serializable;
import java.lang.annotation.Annotation;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.ServiceConfigurationError;
import java.util.Set;
import java.util.stream.Stream;

/**
 * One kind of connection, source or target.
 *
 * @param connection the kind of connection that it goes through; nothing if it takes none
 * @param connectors those that it is installed among, whose formats it may take
 */
public record Kind(Class<? extends Options> options, String connection, Connectors connectors)
    implements Serializable {
  private static final Set<Type> SCALARS =
      Set.of(String.class, Long.class, BigDecimal.class, Boolean.class, Duration.class);

  /** Where in the YAML a kind may stand. */
  public enum Use {
    CONNECTION,
    SOURCE,
    TARGET,
    ACTIVITY,
    NOTICE;

    String noun() {
      return Scalars.spell(this == ACTIVITY ? TARGET : this);
    }
  }

  public Kind {
    for (RecordComponent component : Records.componentsOf(options)) {
      if (!isBindable(component.getGenericType())) {
        throw new ServiceConfigurationError(
            ("`%s` of %s must be a String, Long, BigDecimal, Boolean, Duration or enum, a List of"
                    + " these, or a Map<String, String>")
                .formatted(component.getName(), options.getName()));
      }
    }
  }

  /** What YAML calls a component of a definition's record, or of an options record. */
  public static String nameOf(RecordComponent component) {
    Options.Named named = component.getAnnotation(Options.Named.class);
    return named == null ? component.getName() : named.value();
  }

  /** The property that chooses it. */
  public String name() {
    return nameOf(Records.componentsOf(options).get(0));
  }

  /** Its own, and then its formats'. */
  public Map<String, RecordComponent> properties() {
    Map<String, RecordComponent> properties = new LinkedHashMap<>();
    records()
        .flatMap(record -> Records.componentsOf(record).stream())
        .forEach(component -> properties.putIfAbsent(nameOf(component), component));
    return properties;
  }

  /** Whether it has the property, with a mark such as {@link Options.Secret}. */
  public boolean marks(String property, Class<? extends Annotation> mark) {
    RecordComponent component = properties().get(property);
    return component != null && component.isAnnotationPresent(mark);
  }

  Stream<Class<? extends Options>> records() {
    if (!options.isAnnotationPresent(Options.TakesFormats.class)) {
      return Stream.of(options);
    }
    Stream<Class<? extends Options>> ofFormats =
        connectors.formats().stream().flatMap(format -> format.options().stream());
    return Stream.concat(Stream.of(options), ofFormats).distinct();
  }

  private static boolean isBindable(Type type) {
    if (type instanceof ParameterizedType generic) {
      List<Type> parts = List.of(generic.getActualTypeArguments());
      return generic.getRawType() == List.class
          ? isBindable(parts.get(0))
          : parts.equals(List.of(String.class, String.class));
    }
    return SCALARS.contains(type) || (type instanceof Class<?> named && named.isEnum());
  }
}
