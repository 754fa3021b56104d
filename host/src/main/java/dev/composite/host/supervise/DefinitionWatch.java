package dev.composite.host.supervise;

import static java.util.Objects.requireNonNull;

import dev.composite.config.workspace.Workspace;
import dev.composite.spi.Connectors;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.NavigableSet;
import java.util.Optional;

/**
 * Notices edits to a workspace's YAML files, once they have held still from one look to the next.
 */
final class DefinitionWatch {
  private final Path path;
  private final Connectors connectors;
  private List<String> lastSeen = List.of();
  private List<String> lastLoaded = List.of();

  DefinitionWatch(Path path, Connectors connectors) {
    this.connectors = connectors;
    this.path = path.toAbsolutePath().normalize();
  }

  Optional<Workspace> poll() throws IOException {
    List<String> previous = lastSeen;
    lastSeen = stamps();
    if (!lastSeen.equals(previous) || lastSeen.equals(lastLoaded)) {
      return Optional.empty();
    }
    lastLoaded = lastSeen;
    return Optional.of(Workspace.load(path, connectors));
  }

  private List<String> stamps() throws IOException {
    Path folder = Files.isDirectory(path) ? path : requireNonNull(path.getParent());
    NavigableSet<Path> files = Workspace.definitionPaths(folder);
    files.add(folder.resolve(Workspace.CONNECTIONS));
    if (!path.equals(folder)) {
      files.add(path);
    }
    return files.stream().map(DefinitionWatch::stamp).toList();
  }

  private static String stamp(Path file) {
    try {
      BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
      return "%s/%s/%s/%s"
          .formatted(file, attributes.size(), attributes.lastModifiedTime(), attributes.fileKey());
    } catch (IOException absent) {
      return file + "/absent";
    }
  }
}
