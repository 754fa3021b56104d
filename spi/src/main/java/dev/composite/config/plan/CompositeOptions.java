package dev.composite.config.plan;

import java.time.Duration;

/** The one kind of source that needs no connector. */
public record CompositeOptions(@Help("The id of another composite to read.") String composite)
    implements SourceOptions {
  @Override
  public Origin plan(SourceContext source) {
    if (source.readMode().isPresent()) {
      source.checks().noEffect("read", "a composite");
    }
    return new CompositeOrigin(composite, source.reading(false, Duration.ofSeconds(1)));
  }
}
