package dev.composite.config.plan;

import dev.composite.config.definition.SourceDefinition;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Where a file source's records come from, and how to read them.
 *
 * @param workspace the folder, or its URI, that a relative location starts from
 * @param location a path, a glob or a URI, as the definition gives it
 * @param format null where each file's name or content tells it
 */
public record FileOrigin(
    String workspace,
    String location,
    SourceDefinition.@Nullable Format format,
    List<String> header,
    @Nullable Character delimiter,
    String encoding,
    Reading reading)
    implements Origin {

  private static final Pattern URI_SCHEME = Pattern.compile("[a-zA-Z][a-zA-Z0-9+.-]+:/");

  public static boolean isUri(String location) {
    return URI_SCHEME.matcher(location).lookingAt();
  }

  /** The location as a URI, unless it is on the local file system. */
  public static Optional<String> remoteUri(String workspace, String location) {
    boolean belowUri = isUri(workspace) && !isUri(location) && !location.startsWith("/");
    return Optional.of(belowUri ? workspace + "/" + location : location)
        .filter(uri -> isUri(uri) && !uri.startsWith("file:"));
  }
}
