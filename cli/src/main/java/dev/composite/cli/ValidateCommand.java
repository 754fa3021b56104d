package dev.composite.cli;

import dev.composite.cli.process.ExitStatus;
import dev.composite.host.reply.ProblemsReply;
import dev.composite.host.sample.Validation;
import java.util.List;
import picocli.CommandLine.Command;

@Command(
    name = "validate",
    description = "Lists every problem of a definition, with its line and its mend.")
final class ValidateCommand extends WorkspaceCommand {
  @Override
  int run(Invocation invocation) {

    List<Validation> validations =
        Validation.of(invocation.workspace().selected(), invocation.workspace());
    for (Validation validation : validations) {
      List<String> lines = ProblemOutput.lines(validation.problems());
      lines.add(ProblemOutput.verdict(validation));
      invocation.print(ProblemsReply.of(validation), () -> lines);
    }
    return validations.stream().allMatch(Validation::isValid)
        ? ExitStatus.DONE
        : ExitStatus.BAD_USAGE;
  }
}
