package dev.composite.cli;

import static java.util.Objects.requireNonNull;

import dev.composite.cli.output.Terminal;
import dev.composite.cli.process.Logging;
import dev.composite.config.value.ValueException;
import dev.composite.config.workspace.Workspace;
import dev.composite.host.Host;
import dev.composite.host.Reporter;
import dev.composite.host.failure.Refusal;
import dev.composite.host.local.EmbeddedFlink;
import dev.composite.host.local.Home;
import dev.composite.store.RefusedException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** What every command has: a path to a definition or a workspace, and where the store is. */
abstract class WorkspaceCommand implements Callable<Integer> {

  @Spec private CommandSpec command;

  @Parameters(
      index = "0",
      paramLabel = "PATH",
      description = "A definition file, or a workspace folder.")
  private Path path;

  @Option(names = "--json", description = "Print one JSON object, on one line, for each composite.")
  private boolean json;

  @Option(
      names = "--store",
      paramLabel = "JDBC_URL",
      defaultValue = "${env:COMPOSITE_STORE}",
      description =
          "The store, such as a PostgreSQL URL. Default: COMPOSITE_STORE, or else SQLite in"
              + " .composite/.")
  private @Nullable String storeUrl;

  @Option(
      names = "--tenant",
      paramLabel = "NAME",
      defaultValue = "default",
      description = "Whose part of the store to use. Default: default.")
  private @Nullable String tenant;

  /** Returns the exit status. */
  abstract int run(Invocation invocation) throws Exception;

  /** Whether the command may start Flink, which needs a log file. */
  boolean runsJobs() {
    return false;
  }

  int parallelism() {
    return 1;
  }

  /** Whether it changes what is stored, which is worth a line in a log that is there already. */
  boolean changesTheStore() {
    return false;
  }

  /** Whether a workspace without any definition is a mistake. */
  boolean needsADefinition() {
    return true;
  }

  @Override
  public final Integer call() throws Exception {
    Main.ProcessContext process = Main.processOf(command);
    Terminal terminal = process.terminal();
    Home home = new Home(workspaceFolder(), storeUrl, requireNonNull(tenant), process.clock());
    EmbeddedFlink flink = new EmbeddedFlink(home, parallelism(), process.cluster());
    if (runsJobs() || (changesTheStore() && Files.isWritable(home.logFile()))) {
      home.createFolder();
      Logging.toFile(home.logFile());
    } else {
      Logging.off();
    }
    Workspace workspace = Workspace.load(path, process.connectors().get());
    Reporter reporter = new TerminalReporter(terminal, json, process.clock());
    try (Host host = new Host(home, workspace.connectors(), flink, process.stop(), reporter)) {
      return run(new Invocation(path, workspace, host, terminal, process.stop(), json));
    } catch (ValueException misfit) {
      throw Refusal.badInput(misfit.reason());
    } catch (RefusedException refused) {
      throw Refusal.conflict(String.valueOf(refused.getMessage()));
    } finally {
      terminal.flush();
    }
  }

  private Path workspaceFolder() throws IOException {
    if (!Files.exists(path)) {
      throw Refusal.badInput(
          "There is no file or folder " + path + ". Name a definition, or a folder of them.");
    }
    if (path.endsWith(Workspace.CONNECTIONS)) {
      throw Refusal.badInput(
          Workspace.CONNECTIONS + " defines no composite. Name its folder, or a definition.");
    }
    Path absolute = path.toAbsolutePath().normalize();
    if (!Files.isDirectory(absolute)) {
      return requireNonNull(absolute.getParent()).toRealPath();
    }
    if (needsADefinition() && Workspace.definitionPaths(absolute).isEmpty()) {
      throw Refusal.badInput(
          path
              + " has no definition. A workspace has one file for each composite, whose name ends"
              + " in .yaml. If one that followed a log was removed, `composite slots` drops what it"
              + " has left.");
    }
    return absolute.toRealPath();
  }
}
