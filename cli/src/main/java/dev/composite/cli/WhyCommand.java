package dev.composite.cli;

import dev.composite.cli.output.WhyText;
import dev.composite.cli.process.ExitStatus;
import dev.composite.config.workspace.DefinitionFile;
import dev.composite.host.preview.Explainer;
import dev.composite.host.preview.Explanation;
import dev.composite.host.reply.WhyReply;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "why",
    description = "Says why a row is as it is, or why it is not there. It changes nothing.")
final class WhyCommand extends FlinkCommand {
  @Parameters(
      index = "1..*",
      paramLabel = "VALUE",
      description = "The row's key values, or its row key. None for a total.")
  private List<String> values = new ArrayList<>();

  @Override
  int run(Invocation invocation) throws Exception {
    DefinitionFile file = invocation.onlyFile();
    invocation.requireValid();
    invocation.stop().listen();
    invocation.host().flink().startForOneJobAtATime();
    String id = file.id().orElseThrow();
    Explanation why =
        new Explainer(invocation.host(), invocation.workspace(), file).explain(values);
    invocation.print(WhyReply.of(id, why), () -> WhyText.lines(id, why));
    return ExitStatus.DONE;
  }
}
