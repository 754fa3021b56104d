package dev.composite.connectors.file;

import dev.composite.config.connection.NamedConnection;
import dev.composite.config.definition.Options;
import dev.composite.config.plan.Origin;
import dev.composite.config.plan.SourceContext;
import dev.composite.config.plan.SourceOptions;
import dev.composite.config.value.Texts;
import java.time.Duration;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A source of one file, or of all that match a glob. */
@Options.TakesFormats
record FileOptions(
    @Help("A path or glob relative to the workspace, or a file system URI.") @LocalPath String file,
    @Help("The format, where the file's name does not tell it.") @Nullable String format)
    implements SourceOptions {
  private static final Duration LOCAL_POLL = Duration.ofSeconds(1);
  private static final Pattern LEADS_UPWARDS =
      Pattern.compile("(?i)^/|(^|/|\\\\|%2f|%5c)(\\.|%2e){2}");

  @Override
  public Origin plan(SourceContext source) {
    NamedConnection connection = source.namesConnection() ? source.connection() : null;
    if (connection != null && (Texts.isUri(file) || LEADS_UPWARDS.matcher(file).find())) {
      source
          .checks()
          .invalid(
              "file",
              "With a connection, `file` is a path below its `url`, such as export?format=csv.");
    }
    boolean isLocal = connection == null && RemoteFiles.uriOf(source.workspace(), file).isEmpty();
    return new FileOrigin(
        source.workspace(),
        file,
        connection,
        isLocal ? source.reading(LOCAL_POLL) : source.reading());
  }
}
