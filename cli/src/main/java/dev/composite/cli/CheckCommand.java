package dev.composite.cli;

import static java.util.Objects.requireNonNull;

import dev.composite.cli.output.Terminal;
import dev.composite.cli.process.ExitStatus;
import dev.composite.config.definition.Problem;
import dev.composite.config.workspace.DefinitionFile;
import dev.composite.host.sample.ConnectionCheck;
import dev.composite.store.Store;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;

@Command(
    name = "check",
    description = "Tries each source and target, changes nothing, and says what to grant or mend.")
final class CheckCommand extends WorkspaceCommand {
  private record CheckReply(String id, boolean ok, List<ConnectionCheck.CheckResult> checks) {}

  @Override
  int run(Invocation invocation) {
    List<Problem> problems = new ArrayList<>(invocation.workspace().connectionProblems());
    invocation
        .workspace()
        .selected()
        .forEach(file -> problems.addAll(file.problems().inLineOrder()));
    if (problems.stream().anyMatch(problem -> !problem.code().isWarning())) {
      invocation.checkDefinitions();
      return ExitStatus.BAD_USAGE;
    }
    boolean allOk = true;
    Optional<Store> existing = invocation.home().openStoreIfAny();
    try (Store store = existing.orElse(null)) {
      for (DefinitionFile file : invocation.workspace().selected()) {
        allOk &= check(new ConnectionCheck(requireNonNull(file.plan()), existing), invocation);
      }
    }
    return allOk ? ExitStatus.DONE : ExitStatus.FAILED;
  }

  private static boolean check(ConnectionCheck check, Invocation invocation) {
    Terminal terminal = invocation.terminal();
    String id = check.plan().id();
    List<ConnectionCheck.CheckResult> results = new ArrayList<>();
    check
        .results()
        .forEachOrdered(
            result -> {
              results.add(result);
              if (!invocation.json()) {
                terminal.print(
                    "%s: %s `%s` %s %s"
                        .formatted(
                            id,
                            result.role(),
                            result.name(),
                            result.ok() ? "is ready." : "FAILS.",
                            result.message())
                        .strip());
                terminal.flush();
              }
            });
    boolean ok = results.stream().allMatch(ConnectionCheck.CheckResult::ok);
    if (invocation.json()) {
      terminal.printJson(new CheckReply(id, ok, results));
    }
    return ok;
  }
}
