package dev.composite.cli;

import dev.composite.cli.process.ExitStatus;
import dev.composite.console.Console;
import dev.composite.host.failure.Refusal;
import dev.composite.host.supervise.Supervisor;
import dev.composite.host.workspace.ServedWorkspace;
import dev.composite.store.Store;
import dev.composite.store.access.Tokens;
import java.util.function.Supplier;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/**
 * A command that serves the console and its API until it is stopped. An invalid definition does not
 * stop it, since the console can mend that.
 */
abstract class ServerCommand extends FlinkCommand {
  private static final int LAST_PORT = 65_535;

  @Mixin private SignOnOptions signOn = new SignOnOptions();

  @Option(
      names = "--host",
      paramLabel = "ADDRESS",
      description = "The address to listen on. Default: 127.0.0.1.")
  private String host = "127.0.0.1";

  @Option(names = "--port", paramLabel = "N", description = "Default: 8080. With 0, any free one.")
  private int port = 8080;

  @Command(name = "serve", description = "Runs the composites, with the console and its API.")
  static final class Serve extends ServerCommand {
    Serve() {
      super(true);
    }
  }

  @Command(
      name = "console",
      description = "Serves the console and its API alone, for jobs that run on a cluster.")
  static final class ConsoleOnly extends ServerCommand {
    ConsoleOnly() {
      super(false);
    }
  }

  /** Whether this process runs the composites, and so may change their definitions. */
  private final boolean ownsJobs;

  ServerCommand(boolean ownsJobs) {
    this.ownsJobs = ownsJobs;
  }

  @Override
  final boolean needsADefinition() {
    return false;
  }

  @Override
  final int run(Invocation invocation) throws Exception {
    if (port < 0 || port > LAST_PORT) {
      throw Refusal.badInput("--port must be from 0 to 65535.");
    }

    String given = System.getenv().getOrDefault("COMPOSITE_TOKEN", "").strip();
    String token = given.isEmpty() ? Tokens.newSecret() : given;
    String publicAddress = System.getenv().getOrDefault("COMPOSITE_URL", "");
    invocation.stop().listen();
    Supplier<String> reachedAt = () -> publicAddress.isEmpty() ? address() : publicAddress;
    try (ServedWorkspace workspace =
            ServedWorkspace.open(invocation.host(), invocation.path(), ownsJobs);
        Console console = new Console(workspace, publicAddress, token, signOn.signOn(reachedAt))) {
      port = console.start(host, port);
      String entrance = given.isEmpty() ? "/sign-in#token=" + token : "/";
      invocation.terminal().say("The console is at " + address() + entrance);
      if (ownsJobs) {
        try (Store store = invocation.host().openStore();
            Supervisor supervisor = invocation.supervisor(store)) {
          supervisor.runValidUntilStopped();
        }
      } else {
        invocation.stop().await();
      }
    }
    invocation.terminal().say("Stopped.");
    return ExitStatus.DONE;
  }

  private String address() {
    return "http://" + (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
  }
}
