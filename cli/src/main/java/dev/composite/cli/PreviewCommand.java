package dev.composite.cli;

import static java.util.Objects.requireNonNull;

import dev.composite.cli.output.PreviewText;
import dev.composite.cli.output.Terminal;
import dev.composite.cli.process.ExitStatus;
import dev.composite.config.plan.Plan;
import dev.composite.config.workspace.DefinitionFile;
import dev.composite.host.preview.DryRuns;
import dev.composite.host.reply.PreviewReply;
import dev.composite.store.preview.Preview;
import java.util.List;
import picocli.CommandLine.Command;

@Command(
    name = "preview",
    description = "Shows what a build would make and change, and changes nothing.")
final class PreviewCommand extends FlinkCommand {

  @Override
  int run(Invocation invocation) throws Exception {
    if (!invocation.checkDefinitions()) {
      return ExitStatus.BAD_USAGE;
    }
    invocation.stop().listen();
    Terminal terminal = invocation.terminal();
    List<DefinitionFile> files = invocation.workspace().selected();
    for (DefinitionFile file : files) {
      Plan plan = requireNonNull(file.plan());
      Preview preview = new DryRuns(invocation.host()).preview(plan);
      if (invocation.json()) {
        terminal.printJson(PreviewReply.of(plan.id(), preview));
      } else {
        if (!file.equals(files.get(0))) {
          terminal.print("");
        }
        PreviewText.lines(plan, preview).forEach(terminal::print);
      }
      terminal.flush();
    }
    return ExitStatus.DONE;
  }
}
