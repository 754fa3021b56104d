package dev.composite.cli;

import dev.composite.cli.process.ExitStatus;
import dev.composite.config.workspace.DefinitionFile;
import dev.composite.host.check.DefinitionTests;
import dev.composite.host.check.DefinitionTests.TestReport;
import dev.composite.host.failure.Refusal;
import java.util.ArrayList;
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
      throw Refusal.invalid(
          invalid.stream().flatMap(file -> file.problems().inLineOrder().stream()).toList());
    }
    boolean passed = true;
    invocation.stop().listen();
    for (DefinitionFile file : files) {
      TestReport report =
          new DefinitionTests(invocation.host(), invocation.workspace(), file).run();
      passed &= report.passed();
      invocation.print(report, () -> lines(report));
    }
    return passed ? ExitStatus.DONE : ExitStatus.FAILED;
  }

  private static List<String> lines(TestReport report) {
    if (report.tests().isEmpty()) {
      return List.of(report.id() + " has no tests. Add some under `tests`.");
    }
    long failed = report.tests().stream().filter(test -> !test.passed()).count();
    List<String> lines = new ArrayList<>();
    lines.add(
        "%s: %s passed, %s failed".formatted(report.id(), report.tests().size() - failed, failed));
    for (DefinitionTests.TestResult test : report.tests()) {
      lines.add((test.passed() ? "  ok      " : "  FAILED  ") + test.name());
      test.differences().forEach(difference -> lines.add("    " + difference));
    }
    return lines;
  }
}
