package dev.composite.cli;

import dev.composite.cli.process.ExitStatus;
import dev.composite.console.Console;
import dev.composite.host.failure.Refusal;
import dev.composite.host.supervise.Supervisor;
import dev.composite.host.workspace.ServedWorkspace;
import dev.composite.store.Store;
import dev.composite.store.access.Tokens;
import java.util.Optional;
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
    @Override
    boolean ownsJobs() {
      return true;
    }
  }

  @Command(
      name = "console",
      description = "Serves the console and its API alone, for jobs that run on a cluster.")
  static final class ConsoleOnly extends ServerCommand {
    @Override
    boolean ownsJobs() {
      return false;
    }
  }

  /** Whether this process runs the composites, and so may change their definitions. */
  abstract boolean ownsJobs();

  @Override
  final boolean needsADefinition() {
    return false;
  }

  @Override
  final int run(Invocation invocation) throws Exception {
    if (port < 0 || port > LAST_PORT) {
      throw Refusal.badInput("--port must be from 0 to 65535.");
    }

    Optional<String> given =
        Optional.ofNullable(System.getenv("COMPOSITE_TOKEN"))
            .map(String::strip)
            .filter(token -> !token.isEmpty());
    String token = given.orElseGet(Tokens::newSecret);
    String publicAddress = System.getenv().getOrDefault("COMPOSITE_URL", "");
    invocation.stop().listen();
    try (ServedWorkspace workspace =
            ServedWorkspace.open(invocation.host(), invocation.path(), ownsJobs());
        Console console =
            new Console(
                workspace,
                publicAddress,
                token,
                signOn.signOn(() -> publicAddress.isEmpty() ? address() : publicAddress))) {
      port = console.start(host, port);
      invocation
          .terminal()
          .say(
              "The console is at %s%s"
                  .formatted(address(), (given.isPresent() ? "/" : "/sign-in#token=" + token)));
      if (ownsJobs()) {
        try (Store store = Store.open(invocation.home().store());
            Supervisor supervisor =
                new Supervisor(
                    invocation.path(), invocation.workspace(), invocation.host().starter(store))) {
          supervisor.runValidUntilStopped(invocation.stop());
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
