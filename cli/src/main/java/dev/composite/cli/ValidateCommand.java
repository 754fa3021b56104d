package dev.composite.cli;

import dev.composite.cli.output.Terminal;
import dev.composite.cli.process.ExitStatus;
import dev.composite.host.supervise.Validation;
import java.util.List;
import picocli.CommandLine.Command;

@Command(
    name = "validate",
    description = "Lists every problem of a definition, with its line and its mend.")
final class ValidateCommand extends WorkspaceCommand {
  @Override
  int run(Invocation invocation) {
    Terminal terminal = invocation.terminal();
    List<Validation> validations =
        Validation.of(invocation.workspace().selected(), invocation.workspace());
    for (Validation validation : validations) {
      if (invocation.json()) {
        terminal.printJson(ProblemOutput.json(validation));
      } else {
        ProblemOutput.lines(validation.problems()).forEach(terminal::print);
        terminal.print(ProblemOutput.verdict(validation));
      }
    }
    return validations.stream().allMatch(Validation::isValid)
        ? ExitStatus.DONE
        : ExitStatus.BAD_USAGE;
  }
}
