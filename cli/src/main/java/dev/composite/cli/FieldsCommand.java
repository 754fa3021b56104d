package dev.composite.cli;

import dev.composite.cli.process.ExitStatus;
import dev.composite.config.definition.SourceDefinition;
import dev.composite.config.plan.Plan;
import dev.composite.config.value.Suggestions;
import dev.composite.config.workspace.DefinitionFile;
import dev.composite.host.failure.Refusal;
import dev.composite.host.reply.FieldsReply;
import dev.composite.host.sample.Sampler;
import dev.composite.host.sample.SourceSample;
import dev.composite.store.Store;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "fields", description = "Lists a source's fields, from its first 5,000 rows.")
final class FieldsCommand extends WorkspaceCommand {
  @Parameters(index = "1", paramLabel = "ALIAS", description = "The source.")
  private String alias;

  /**
   * The rest of the definition may be unfinished, since this is how its author finds what to write.
   */
  @Override
  int run(Invocation invocation) {
    List<DefinitionFile> files =
        invocation.workspace().selected().stream()
            .filter(file -> aliases(file).contains(alias))
            .toList();
    if (files.isEmpty()) {
      Set<String> known = new LinkedHashSet<>();
      invocation.workspace().selected().forEach(file -> known.addAll(aliases(file)));
      throw Refusal.badInput(
          "There is no source `" + alias + "`. " + Suggestions.choose(alias, known));
    }
    if (files.size() > 1) {
      throw Refusal.badInput(
          "Several composites have a source `" + alias + "`. Name the definition file of one.");
    }
    DefinitionFile alone = invocation.workspace().sourceAlone(files.get(0), alias).orElseThrow();
    Plan plan = alone.plan();
    if (plan == null) {
      throw Refusal.invalid(alone.problems().inLineOrder());
    }
    Optional<Store> existing = invocation.home().openStoreIfAny();
    try (Store store = existing.orElse(null)) {
      print(new Sampler(plan, plan.sources().get(0), 0, 0).sample(existing), plan.id(), invocation);
    }
    return ExitStatus.DONE;
  }

  private void print(SourceSample sample, String id, Invocation invocation) {
    if (!sample.problem().isEmpty()) {
      throw Refusal.failed("`" + alias + "` cannot be read. " + sample.problem());
    }
    invocation.print(FieldsReply.of(id, alias, sample), sample::fields);
    if (!invocation.json()) {
      invocation.terminal().say("`" + alias + "` has " + sample.describe());
    }
  }

  private static List<String> aliases(DefinitionFile file) {
    return file.sources().stream().map(SourceDefinition::alias).filter(Objects::nonNull).toList();
  }
}
