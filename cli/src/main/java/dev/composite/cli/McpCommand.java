package dev.composite.cli;

import dev.composite.cli.process.ExitStatus;
import dev.composite.cli.process.StopSignal;
import dev.composite.console.assistant.AssistantServer;
import dev.composite.console.service.Definitions;
import dev.composite.console.service.Tables;
import dev.composite.console.service.Trials;
import dev.composite.console.service.Workbench;
import dev.composite.host.local.EmbeddedFlink;
import dev.composite.store.StorePool;
import java.time.Clock;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "mcp",
    description =
        "Lets an assistant read the tables, by the Model Context Protocol on standard input and"
            + " output.")
final class McpCommand extends WorkspaceCommand {
  @Mixin private ParallelismOption parallelism;

  @Override
  boolean runsJobs() {
    return true;
  }

  @Override
  int run(Invocation invocation) throws Exception {
    invocation.stop().listen();
    Clock clock = Clock.systemUTC();
    try (StorePool stores = new StorePool(invocation.home().store());
        EmbeddedFlink flink = parallelism.flinkFor(invocation)) {
      Workbench workbench = new HostWorkbench(invocation, flink, false);
      Definitions definitions = new Definitions(invocation.path(), false, stores, workbench);
      AssistantServer server =
          new AssistantServer(
              new Tables(definitions, stores, workbench, clock),
              new Trials(definitions, workbench, stores));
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
