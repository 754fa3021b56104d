package dev.composite.cli;

import dev.composite.cli.process.ExitStatus;
import dev.composite.cli.process.StopSignal;
import dev.composite.console.assistant.AssistantServer;
import dev.composite.host.workspace.ServedWorkspace;
import picocli.CommandLine.Command;

@Command(
    name = "mcp",
    description =
        "Lets an assistant read the tables, by the Model Context Protocol on standard input and"
            + " output.")
final class McpCommand extends FlinkCommand {

  @Override
  int run(Invocation invocation) throws Exception {
    invocation.stop().listen();
    try (ServedWorkspace workspace =
        ServedWorkspace.open(invocation.host(), invocation.path(), false)) {
      AssistantServer server = new AssistantServer(workspace.tables(), workspace.trials());
      // Reading cannot be interrupted, so a signal must not have to wait for it.
      Thread reader = new Thread(() -> serve(server, invocation.stop()), "mcp-input");
      reader.setDaemon(true);
      reader.start();
      invocation.stop().await();
    }
    return ExitStatus.DONE;
  }

  private static void serve(AssistantServer server, StopSignal stop) {
    try {
      server.serve(System.in, System.out);
    } finally {
      stop.raise();
    }
  }
}
