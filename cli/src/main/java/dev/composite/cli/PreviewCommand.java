package dev.composite.cli;

import static java.util.Objects.requireNonNull;

import dev.composite.cli.output.PreviewText;
import dev.composite.cli.process.ExitStatus;
import dev.composite.config.plan.Plan;
import dev.composite.config.workspace.DefinitionFile;
import dev.composite.host.preview.DryRuns;
import dev.composite.host.reply.PreviewReply;
import dev.composite.store.preview.Preview;
import picocli.CommandLine.Command;

@Command(
    name = "preview",
    description = "Shows what a build would make and change, and changes nothing.")
final class PreviewCommand extends FlinkCommand {

  @Override
  int run(Invocation invocation) throws Exception {
    invocation.requireValid();
    invocation.stop().listen();
    invocation.host().flink().startForOneJobAtATime();
    for (DefinitionFile file : invocation.workspace().selected()) {
      Plan plan = requireNonNull(file.plan());
      Preview preview = new DryRuns(invocation.host()).preview(plan, file.edition());
      invocation.printApart(
          PreviewReply.of(plan.id(), preview), () -> PreviewText.lines(plan, preview));
    }
    return ExitStatus.DONE;
  }
}
