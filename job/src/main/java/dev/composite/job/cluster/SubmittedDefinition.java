package dev.composite.job.cluster;

import static java.util.Objects.requireNonNull;

import dev.composite.config.connection.NamedConnection;
import dev.composite.config.plan.Plan;
import dev.composite.config.value.Limits;
import dev.composite.config.value.Texts;
import dev.composite.config.workspace.DefinitionFile;
import dev.composite.config.workspace.Workspace;
import dev.composite.flink.LocalFolders;
import dev.composite.spi.Connectors;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.flink.core.fs.FileStatus;

/** Reads the definition or the folder that a submission names. */
final class SubmittedDefinition {
  private SubmittedDefinition() {}

  /**
   * At least one, each with a plan that a cluster can run. A folder's composites that wait to be
   * built by hand are left out.
   */
  static List<DefinitionFile> load(String location, Connectors connectors) {
    Workspace workspace;
    try {
      workspace =
          Texts.isUri(location)
              ? fetch(location, connectors)
              : Workspace.load(Path.of(location), connectors);
    } catch (IOException unreadable) {
      throw new RefusedSubmissionException(
          "The definition " + location + " cannot be read: " + unreadable.getMessage());
    }
    List<DefinitionFile> files = workspace.selected();
    if (files.isEmpty()) {
      throw new RefusedSubmissionException(
          location + " has no definition. Name a definition file, or a folder of them.");
    }
    List<String> errors =
        Stream.concat(
                workspace.connectionProblems().stream(),
                files.stream().flatMap(file -> file.problems().inLineOrder().stream()))
            .filter(problem -> !problem.code().isWarning())
            .map(
                problem ->
                    "%s:%s: %s: %s"
                        .formatted(
                            problem.file().getFileName(),
                            problem.line(),
                            problem.code(),
                            problem.message()))
            .toList();
    if (!errors.isEmpty()) {
      throw new RefusedSubmissionException(String.join("\n", errors));
    }
    List<DefinitionFile> following =
        files.stream().filter(file -> !requireNonNull(file.plan()).onDemand()).toList();
    (following.isEmpty() ? files : following).forEach(file -> check(requireNonNull(file.plan())));
    return following;
  }

  private static void check(Plan plan) {
    if (plan.onDemand()) {
      throw new RefusedSubmissionException(
          plan.id()
              + " has `rebuild: on-demand`, so there is nothing to follow. Use `composite build`"
              + " with the same --store.");
    }
    for (NamedConnection connection : plan.connections()) {
      if (connection.spellsOutASecret()) {
        throw new RefusedSubmissionException(
            ("Connection `%s` has a secret written out, and the cluster would keep it in the job"
                    + " graph. Write ${NAME} or ${file:PATH}, which the task managers resolve.")
                .formatted(connection.name()));
      }
    }
  }

  /**
   * Copies the YAML files of the definition's folder here. Relative paths still start from that
   * folder.
   */
  private static Workspace fetch(String uri, Connectors connectors) throws IOException {
    org.apache.flink.core.fs.Path remote = new org.apache.flink.core.fs.Path(uri);
    org.apache.flink.core.fs.FileSystem files = remote.getFileSystem();
    FileStatus named = files.getFileStatus(remote);
    org.apache.flink.core.fs.Path folder =
        named.isDir() ? named.getPath() : named.getPath().getParent();
    Path copy = Files.createTempDirectory("composite-");
    try {
      for (FileStatus sibling : files.listStatus(folder)) {
        String name = sibling.getPath().getName();
        if (!sibling.isDir() && (name.endsWith(".yaml") || name.equals(remote.getName()))) {
          try (InputStream input = files.open(sibling.getPath())) {
            Files.write(copy.resolve(name), input.readNBytes(Limits.DEFINITION_BYTES + 1));
          }
        }
      }
      return Workspace.load(
          named.isDir() ? copy : copy.resolve(remote.getName()),
          "file".equals(folder.toUri().getScheme()) ? folder.getPath() : folder.toString(),
          connectors);
    } finally {
      LocalFolders.deleteQuietly(copy);
    }
  }
}
