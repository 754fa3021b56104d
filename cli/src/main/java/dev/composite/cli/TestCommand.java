package dev.composite.cli;

import static java.util.Objects.requireNonNull;

import dev.composite.cli.output.Terminal;
import dev.composite.cli.process.ExitStatus;
import dev.composite.config.definition.TestDefinition;
import dev.composite.config.workspace.DefinitionFile;
import dev.composite.host.local.EmbeddedFlink;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;

@Command(
    name = "test",
    description = "Runs the definitions' tests. It opens no connection and no store.")
final class TestCommand extends WorkspaceCommand {
  private record Outcome(String name, boolean passed, List<String> differences) {}

  private record Reply(String id, boolean passed, List<Outcome> tests) {}

  @Override
  boolean runsJobs() {
    return true;
  }

  @Override
  int run(Invocation invocation) throws Exception {
    List<DefinitionFile> files = invocation.workspace().selected();
    List<DefinitionFile> invalid = files.stream().filter(file -> file.plan() == null).toList();
    if (!invalid.isEmpty()) {
      invalid.forEach(
          file ->
              ProblemOutput.lines(file.problems().inLineOrder())
                  .forEach(invocation.terminal()::say));
      return ExitStatus.BAD_USAGE;
    }
    boolean passed = true;
    try (EmbeddedFlink flink = new EmbeddedFlink(invocation.home(), 1, invocation.cluster())) {
      invocation.stop().listen();
      for (DefinitionFile file : files) {
        Reply reply =
            test(
                file,
                new DefinitionTests(
                    new DryRuns(invocation.home(), flink, invocation.stop()::isRaised),
                    invocation.workspace(),
                    file));
        passed &= reply.passed();
        print(reply, invocation);
      }
    }
    return passed ? ExitStatus.DONE : ExitStatus.FAILED;
  }

  private static Reply test(DefinitionFile file, DefinitionTests tests) throws Exception {
    List<Outcome> outcomes = new ArrayList<>();
    for (TestDefinition test : requireNonNull(file.definition()).tests()) {
      List<String> differences = tests.run(test);
      outcomes.add(new Outcome(requireNonNull(test.name()), differences.isEmpty(), differences));
    }
    return new Reply(
        file.id().orElseThrow(), outcomes.stream().allMatch(Outcome::passed), outcomes);
  }

  private static void print(Reply reply, Invocation invocation) {
    Terminal terminal = invocation.terminal();
    if (invocation.json()) {
      terminal.printJson(reply);
    } else if (reply.tests().isEmpty()) {
      terminal.print(reply.id() + " has no tests. Add some under `tests`.");
    } else {
      long failed = reply.tests().stream().filter(test -> !test.passed()).count();
      terminal.print(
          "%s: %s passed, %s failed".formatted(reply.id(), reply.tests().size() - failed, failed));
      for (Outcome test : reply.tests()) {
        terminal.print((test.passed() ? "  ok      " : "  FAILED  ") + test.name());
        test.differences().forEach(difference -> terminal.print("    " + difference));
      }
    }
    terminal.flush();
  }
}
