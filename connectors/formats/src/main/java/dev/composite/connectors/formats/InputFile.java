package dev.composite.connectors.formats;

import static java.util.Objects.requireNonNullElse;

import dev.composite.config.plan.Origin;
import dev.composite.config.value.FieldNames;
import dev.composite.config.value.Limits;
import dev.composite.config.value.Texts;
import dev.composite.spi.ConnectorException;
import dev.composite.spi.SourceFile;
import java.nio.charset.Charset;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A file, with what its source says of how to read it. Whatever is null is told from the file. */
record InputFile(SourceFile source, LayoutOptions options, Origin.Reading reading) {
  InputFile(SourceFile source, Origin.Reading reading) {
    this(source, reading.settings().as(LayoutOptions.class), reading);
  }

  String name() {
    return source.name();
  }

  /** The message goes on from the file's name. */
  ConnectorException refusal(String message) {
    return ConnectorException.misconfigured(name() + " " + message);
  }

  /** The declared format, or else the file's own extension. */
  String format() {
    return requireNonNullElse(reading.settings().text("format"), source.extension());
  }

  @Nullable Character delimiter() {
    String written = options.delimiter();
    return written == null ? null : (Character) (written.length() > 1 ? '\t' : written.charAt(0));
  }

  @Nullable String encoding() {
    return options.encoding() == null ? null : Charset.forName(options.encoding()).name();
  }

  CellRange range() {
    return Optional.ofNullable(options.range()).flatMap(CellRange::parse).orElse(CellRange.ALL);
  }

  boolean takesAsWritten(AsWritten what) {
    return options.asWritten().contains(what);
  }

  /** How many of the fields that the definition reads are among some names. */
  long expectedAmong(Stream<String> names) {
    return names
        .map(name -> FieldNames.loosest(Texts.excerpt(name, Limits.MESSAGE_CHARACTERS)))
        .distinct()
        .filter(reading.expectedFields()::contains)
        .count();
  }
}
