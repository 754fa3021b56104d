package dev.composite.spi;

import dev.composite.config.connection.NamedConnection;
import dev.composite.config.definition.Checks;
import dev.composite.config.definition.ConnectionDefinition;
import dev.composite.config.definition.Kind;
import dev.composite.config.definition.Options;
import dev.composite.config.definition.Settings;
import dev.composite.config.plan.Origin;
import dev.composite.config.plan.SourceContext;
import dev.composite.config.plan.SourceOptions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A system that can only be read, with one format. */
public final class WikiConnector implements Connector {
  public static final Connectors ALONE = new Connectors(List.of(WikiConnector.class));

  public record Login(
      String wiki, String user, @Secret String token, Map<String, String> headers, Duration timeout)
      implements Options {}

  @Options.TakesFormats
  public record Attachment(String attachment, @Named("default") List<String> fallback)
      implements SourceOptions {
    @Override
    public void check(Checks checks) {
      if (attachment.contains("/")) {
        checks.invalid("attachment", "Name it without a folder.");
      }
    }

    @Override
    public Origin plan(SourceContext source) {
      throw new UnsupportedOperationException();
    }
  }

  public record LineOptions(Long skip) implements Options {}

  @Override
  public Optional<Class<? extends Options>> connection() {
    return Optional.of(Login.class);
  }

  @Override
  public List<Class<? extends SourceOptions>> sources() {
    return List.of(Attachment.class);
  }

  @Override
  public List<Format> formats() {
    return List.of(
        new Format() {
          @Override
          public List<String> names() {
            return List.of("lines", "log");
          }

          @Override
          public Optional<Class<? extends Options>> options() {
            return Optional.of(LineOptions.class);
          }

          @Override
          public void read(SourceFile file, Origin.Reading reading, RecordSink sink) {
            throw new UnsupportedOperationException();
          }
        });
  }

  /** A connection called docs. */
  public static NamedConnection connection(String workspace, Map<String, Object> properties) {
    Settings settings = new Settings(ALONE.kinds(Kind.Use.CONNECTION).get(0), properties);
    return new NamedConnection("docs", new ConnectionDefinition(null, null, settings), workspace);
  }
}
