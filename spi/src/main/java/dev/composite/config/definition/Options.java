package dev.composite.config.definition;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/**
 * The properties of one kind of connection, source, target or format, as a record. It is the one
 * place where they are declared: binding, validation, the JSON Schema and the fingerprint all come
 * from it.
 *
 * <p>The first component names the kind, as {@code table} does, and is never null. Any other is
 * null, or empty, unless it is set. A component is a {@code String}, {@code Long}, {@code
 * BigDecimal}, {@code Boolean}, {@code Duration} or enum, a list of these, or a {@code Map<String,
 * String>}.
 */
public interface Options {
  /** Reports what is wrong with the values. It calls no server. */
  default void check(Checks checks) {}

  /** What a property means, in a sentence or two. */
  @Retention(RetentionPolicy.RUNTIME)
  @interface Help {
    String value();
  }

  /** A property's name where Java reserves that word, such as {@code import}. */
  @Retention(RetentionPolicy.RUNTIME)
  @interface Named {
    String value();
  }

  /** A property of a connection that no message may show, and no cluster may be sent. */
  @Retention(RetentionPolicy.RUNTIME)
  @interface Secret {}

  /** A path on this machine, unless the source has a connection. The console confines it. */
  @Retention(RetentionPolicy.RUNTIME)
  @interface LocalPath {}

  /** A source's property whose choices its connector can list, for people to pick from. */
  @Retention(RetentionPolicy.RUNTIME)
  @interface Listed {}

  /** A kind of source that also takes the properties of every format. */
  @Retention(RetentionPolicy.RUNTIME)
  @interface TakesFormats {}
}
