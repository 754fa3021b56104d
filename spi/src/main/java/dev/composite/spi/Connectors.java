package dev.composite.spi;

import dev.composite.config.definition.Kind;
import dev.composite.config.definition.Options;
import dev.composite.config.plan.CompositeOptions;
import java.io.Serializable;
import java.util.Comparator;
import java.util.List;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.stream.Stream;

/**
 * The connectors that definitions may use. An entry point finds them and hands them to the
 * workspace, whose plans carry them into the job.
 *
 * @param types each is public, and has a constructor without parameters
 */
public record Connectors(List<Class<? extends Connector>> types) implements Serializable {
  /** A connector need not be serializable, so each process makes its own. */
  private static final ClassValue<Connector> INSTANCES =
      new ClassValue<>() {
        @Override
        protected Connector computeValue(Class<?> type) {
          try {
            return (Connector) type.getConstructor().newInstance();
          } catch (ReflectiveOperationException failure) {
            throw new ServiceConfigurationError(type.getName() + " cannot be made", failure);
          }
        }
      };

  /** All that the class path has. */
  public static Connectors installed() {
    return new Connectors(
        ServiceLoader.load(Connector.class, Connector.class.getClassLoader()).stream()
            .<Class<? extends Connector>>map(ServiceLoader.Provider::type)
            .toList());
  }

  /** The one whose connections have this property for their address, such as {@code jdbc}. */
  public Connector named(String name) {
    return all().filter(connector -> nameOf(connector).equals(name)).findFirst().orElseThrow();
  }

  /** In the order of their names. */
  public List<Format> formats() {
    return all()
        .flatMap(connector -> connector.formats().stream())
        .sorted(Comparator.comparing(format -> format.names().get(0)))
        .toList();
  }

  /** All that {@code format} may say. */
  public List<String> formatNames() {
    return formats().stream().flatMap(format -> format.names().stream()).toList();
  }

  /** In the order of their names. */
  public List<Kind> kinds(Kind.Use use) {
    Stream<Kind> builtIn =
        use == Kind.Use.SOURCE
            ? Stream.of(new Kind(CompositeOptions.class, "", this))
            : Stream.empty();
    return Stream.concat(builtIn, all().flatMap(connector -> kinds(connector, use)))
        .sorted(Comparator.comparing(Kind::name).thenComparing(Kind::connection))
        .toList();
  }

  private Stream<Connector> all() {
    return types.stream().map(INSTANCES::get);
  }

  private Stream<Kind> kinds(Connector connector, Kind.Use use) {
    Stream<? extends Class<? extends Options>> records =
        switch (use) {
          case CONNECTION -> connector.connection().stream();
          case SOURCE -> connector.sources().stream();
          case TARGET -> connector.targets().stream();
          case ACTIVITY -> connector.activityTargets().stream();
          case NOTICE -> connector.noticeTargets().stream();
        };
    return records.map(options -> new Kind(options, nameOf(connector), this));
  }

  private String nameOf(Connector connector) {
    return connector.connection().map(options -> new Kind(options, "", this).name()).orElse("");
  }
}
