package dev.composite.cli;

import static java.util.stream.Collectors.joining;

import dev.composite.cli.output.DraftText;
import dev.composite.cli.output.Terminal;
import dev.composite.cli.process.CommandFailure;
import dev.composite.cli.process.ExitStatus;
import dev.composite.cli.process.Logging;
import dev.composite.config.definition.Problem;
import dev.composite.config.plan.Plan;
import dev.composite.config.table.Proposal;
import dev.composite.config.value.Slugs;
import dev.composite.config.value.UniqueNames;
import dev.composite.config.workspace.DefinitionFile;
import dev.composite.config.workspace.Workspace;
import dev.composite.host.draft.Profile;
import dev.composite.host.draft.Profiles;
import dev.composite.spi.ConnectorException;
import dev.composite.spi.Connectors;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "draft",
    description =
        "Prints a definition to start from, with the keys and matches that the values show.")
final class DraftCommand implements Callable<Integer> {
  @Spec private CommandSpec command;

  @Parameters(
      arity = "1..60",
      paramLabel = "FILE|TABLE",
      description = "Files or, with --connection, tables.")
  private List<String> names;

  @Option(
      names = "--connection",
      paramLabel = "NAME",
      description = "The database that has the tables, from connections.yaml.")
  private @Nullable String connection;

  @Option(
      names = "--workspace",
      paramLabel = "FOLDER",
      description =
          "Where the definition will be saved, and paths start from. Default: the current folder.")
  private Path folder = Path.of("");

  @Override
  public Integer call() throws IOException {
    Logging.off();
    if (!Files.isDirectory(folder.toAbsolutePath())) {
      throw CommandFailure.usage("There is no folder " + folder + ".");
    }
    Workspace workspace = Workspace.load(folder, Connectors.installed());
    Map<String, String> origins = new HashMap<>();
    List<Profile> profiles = new ArrayList<>();
    Set<String> aliases = new HashSet<>();
    for (String name : names) {
      String alias = UniqueNames.claim(Slugs.alias(name, connection == null), aliases);
      String origin =
          connection == null
              ? "file: " + DraftText.scalar(name)
              : "connection: %s, table: %s"
                  .formatted(DraftText.scalar(connection), DraftText.scalar(name));
      origins.put(alias, origin);
      profiles.add(
          profile(workspace, "{alias: %s, %s}".formatted(DraftText.scalar(alias), origin)));
    }
    Proposal proposal = new Profiles(profiles).proposal();
    Terminal terminal = ((Main) command.root().userObject()).host().terminal();
    new DraftText(proposal, origins).lines(freeId(proposal, workspace)).forEach(terminal::print);
    terminal.flush();
    proposal
        .unrelated()
        .forEach(
            source ->
                terminal.say(
                    "Nothing in "
                        + source.alias()
                        + " matches the others well, so no match is proposed for it."));
    return ExitStatus.DONE;
  }

  private static Profile profile(Workspace workspace, String source) {
    String id = "draft-" + UUID.randomUUID();
    DefinitionFile file =
        workspace.withDraft(
            workspace.folder().resolve(id + ".yaml"),
            "id: %s\ncolumns: all\nsources: [%s]".formatted(id, source));
    Plan plan = file.plan();
    if (plan == null) {
      throw CommandFailure.usage(
          file.problems().inLineOrder().stream().map(Problem::message).collect(joining(" ")));
    }
    try {
      return Profile.read(plan, Optional.empty());
    } catch (ConnectorException unreadable) {
      throw CommandFailure.failed(unreadable.reason());
    }
  }

  private static String freeId(Proposal proposal, Workspace workspace) {
    Set<String> taken =
        workspace.files().stream().flatMap(file -> file.id().stream()).collect(Collectors.toSet());
    String id = Slugs.of(proposal.joined().get(0).alias());
    return Stream.iterate(1, number -> number + 1)
        .map(number -> number == 1 ? id : id + "-" + number)
        .filter(free -> !taken.contains(free))
        .findFirst()
        .orElseThrow();
  }
}
