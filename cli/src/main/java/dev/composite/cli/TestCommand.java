package dev.composite.cli;

import dev.composite.cli.output.Terminal;
import dev.composite.cli.process.ExitStatus;
import dev.composite.config.workspace.DefinitionFile;
import dev.composite.host.check.DefinitionTests;
import java.util.List;
import picocli.CommandLine.Command;

@Command(
    name = "test",
    description = "Runs the definitions' tests. It opens no connection and no store.")
final class TestCommand extends WorkspaceCommand {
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
    invocation.stop().listen();
    for (DefinitionFile file : files) {
      DefinitionTests.TestReport report =
          new DefinitionTests(invocation.host(), invocation.workspace(), file).run();
      passed &= report.passed();
      print(report, invocation);
    }
    return passed ? ExitStatus.DONE : ExitStatus.FAILED;
  }

  private static void print(DefinitionTests.TestReport report, Invocation invocation) {
    Terminal terminal = invocation.terminal();
    if (invocation.json()) {
      terminal.printJson(report);
    } else if (report.tests().isEmpty()) {
      terminal.print(report.id() + " has no tests. Add some under `tests`.");
    } else {
      long failed = report.tests().stream().filter(test -> !test.passed()).count();
      terminal.print(
          "%s: %s passed, %s failed"
              .formatted(report.id(), report.tests().size() - failed, failed));
      for (DefinitionTests.TestResult test : report.tests()) {
        terminal.print((test.passed() ? "  ok      " : "  FAILED  ") + test.name());
        test.differences().forEach(difference -> terminal.print("    " + difference));
      }
    }
    terminal.flush();
  }
}
