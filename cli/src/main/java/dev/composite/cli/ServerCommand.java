package dev.composite.cli;

import dev.composite.cli.process.CommandFailure;
import dev.composite.cli.process.ExitStatus;
import dev.composite.console.Console;
import dev.composite.host.local.EmbeddedFlink;
import dev.composite.host.local.Home;
import dev.composite.host.supervise.Supervisor;
import dev.composite.store.Store;
import dev.composite.store.access.Tokens;
import java.time.Clock;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/**
 * A command that serves the console and its API until it is stopped. An invalid definition does not
 * stop it, since the console can mend that.
 */
abstract class ServerCommand extends WorkspaceCommand {
  private static final int LAST_PORT = 65_535;

  @Mixin private ParallelismOption parallelism;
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
  final boolean runsJobs() {
    return true;
  }

  @Override
  final boolean needsADefinition() {
    return false;
  }

  @Override
  final int run(Invocation invocation) throws Exception {
    if (port < 0 || port > LAST_PORT) {
      throw CommandFailure.usage("--port must be from 0 to 65535.");
    }
    Home home = invocation.home();
    Optional<String> given =
        Optional.ofNullable(System.getenv("COMPOSITE_TOKEN"))
            .map(String::strip)
            .filter(token -> !token.isEmpty());
    String token = given.orElseGet(Tokens::newSecret);
    String publicAddress = System.getenv().getOrDefault("COMPOSITE_URL", "");
    invocation.stop().listen();
    try (Store store = Store.open(home.store());
        EmbeddedFlink flink = parallelism.flinkFor(invocation);
        Console console =
            new Console(
                new Console.Site(
                    invocation.path(),
                    ownsJobs(),
                    home.store(),
                    new HostWorkbench(invocation, flink, ownsJobs()),
                    publicAddress),
                token,
                signOn.signOn(() -> publicAddress.isEmpty() ? address() : publicAddress),
                Clock.systemUTC())) {
      port = listen(console);
      invocation
          .terminal()
          .say(
              "The console is at %s%s"
                  .formatted(address(), (given.isPresent() ? "/" : "/sign-in#token=" + token)));
      if (ownsJobs()) {
        try (Supervisor supervisor =
            new Supervisor(
                invocation.path(), invocation.workspace(), invocation.starter(store, flink))) {
          supervisor.runValidUntilStopped(invocation.stop()::await);
        }
      } else {
        invocation.stop().await();
      }
    }
    invocation.terminal().say("Stopped.");
    return ExitStatus.DONE;
  }

  private int listen(Console console) {
    try {
      return console.start(host, port);
    } catch (io.javalin.util.JavalinException refused) {
      throw CommandFailure.failed(
          ("Cannot listen on %s port %s. Another program may have it, or the address is not this"
                  + " machine's. Set --port or --host.")
              .formatted(host, port));
    }
  }

  private String address() {
    return "http://" + (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
  }
}
