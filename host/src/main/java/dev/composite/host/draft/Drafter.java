package dev.composite.host.draft;

import static java.util.stream.Collectors.joining;

import dev.composite.config.definition.Problem;
import dev.composite.config.plan.Plan;
import dev.composite.config.value.Slugs;
import dev.composite.config.value.UniqueNames;
import dev.composite.config.workspace.DefinitionFile;
import dev.composite.config.workspace.Workspace;
import dev.composite.host.failure.Refusal;
import dev.composite.spi.ConnectorException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Drafts a definition from what some files or tables hold. */
public final class Drafter {
  private Drafter() {}

  /** The names are those of files, or of the connection's tables if there is one. */
  public static DraftText draft(
      Workspace workspace, List<String> names, @Nullable String connection) {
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
    return new DraftText(freeId(proposal, workspace), proposal, origins);
  }

  private static Profile profile(Workspace workspace, String source) {
    String id = "draft-" + UUID.randomUUID();
    DefinitionFile file =
        workspace.withDraft(
            workspace.folder().resolve(id + ".yaml"),
            "id: %s\ncolumns: all\nsources: [%s]".formatted(id, source));
    Plan plan = file.plan();
    if (plan == null) {
      throw Refusal.badInput(
          file.problems().inLineOrder().stream().map(Problem::message).collect(joining(" ")));
    }
    try {
      return Profile.read(plan, Optional.empty());
    } catch (ConnectorException unreadable) {
      throw Refusal.failed(unreadable.reason());
    }
  }

  private static String freeId(Proposal proposal, Workspace workspace) {
    Set<String> taken =
        workspace.files().stream().flatMap(file -> file.id().stream()).collect(Collectors.toSet());
    String id = Slugs.of(proposal.joined().get(0).alias());
    String free = id;
    for (int number = 2; taken.contains(free); number++) {
      free = id + "-" + number;
    }
    return free;
  }
}
