package dev.composite.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.composite.cli.output.Terminal;
import dev.composite.cli.process.StopSignal;
import dev.composite.config.value.Json;
import dev.composite.spi.Connectors;
import dev.composite.testkit.Patience;
import dev.composite.testkit.SharedCluster;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** Runs the command on one workspace: in this process, or in one of its own that can be killed. */
final class Shell implements AutoCloseable {

  record Result(int status, String out, String err) {
    JsonNode json() {
      return Json.read(out, JsonNode.class);
    }
  }

  private final Path workspace;
  private final List<String> jobOptions;
  private final List<Process> started = new ArrayList<>();

  Shell(Path workspace) {
    this(workspace, List.of());
  }

  private Shell(Path workspace, List<String> jobOptions) {
    this.workspace = workspace;
    this.jobOptions = jobOptions;
  }

  /**
   * Its jobs have one subtask, and so half as many databases to open and checkpoint. It is for
   * tests of a few rows whose subject is before or after the dataflow.
   */
  static Shell serial(Path workspace) {
    return new Shell(workspace, List.of("--parallelism", "1"));
  }

  void write(String name, String content) throws IOException {
    Files.move(
        Files.writeString(workspace.resolve(".draft"), content),
        workspace.resolve(name),
        StandardCopyOption.ATOMIC_MOVE);
  }

  /** Copies the files of one of the project's examples into the workspace. */
  void copyExample(String name) throws IOException {
    try (Stream<Path> files = Files.list(Path.of("../examples", name))) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        Files.copy(file, workspace.resolve(file.getFileName()));
      }
    }
  }

  static List<String> examples() throws IOException {
    try (Stream<Path> folders = Files.list(Path.of("../examples"))) {
      return folders
          .map(folder -> folder.getFileName().toString())
          .filter(name -> !name.equals("connector"))
          .sorted()
          .toList();
    }
  }

  /** The command must end with the status 0. */
  Result call(String command, String... options) {
    return call(0, command, options);
  }

  Result call(int status, String command, String... options) {
    Result result = callWith(false, arguments(command, options));
    assertThat(result.status()).as("%s%s", result.out(), result.err()).isEqualTo(status);
    return result;
  }

  static Result callWith(boolean onAScreen, List<String> arguments) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    int status =
        Main.execute(
            new Main.ProcessContext(
                new Terminal(out, onAScreen, err, onAScreen),
                StopSignal.manual(),
                Clock.systemUTC(),
                Connectors::installed,
                SharedCluster.get()),
            arguments.toArray(String[]::new));
    assertThat(err.toString(UTF_8)).doesNotContain("\tat ");
    return new Result(status, out.toString(UTF_8), err.toString(UTF_8));
  }

  String csv() {
    return call("rows", "--format", "csv").out();
  }

  JsonNode activity() {
    return call("activity", "--json").json();
  }

  /** Each error's code and count. */
  List<String> errors() {
    List<String> errors = new ArrayList<>();
    activity()
        .get("errors")
        .forEach(error -> errors.add(error.get("code").asText() + " " + error.get("count")));
    return errors;
  }

  BackgroundRun run(String... options) {
    return new BackgroundRun(arguments("run", options));
  }

  Process start(String command, String... options) throws IOException {
    return start(PackagedCommand.words(), command, options);
  }

  /** The program is all that comes before the command's own arguments. */
  Process start(List<String> program, String command, String... options) throws IOException {
    List<String> words = new ArrayList<>(program);
    words.addAll(arguments(command, options));
    Process process =
        new ProcessBuilder(words)
            .redirectErrorStream(true)
            .redirectOutput(workspace.resolve(".output").toFile())
            .start();
    started.add(process);
    return process;
  }

  /** What the last process to be started has printed. */
  String output() {
    try {
      Path output = workspace.resolve(".output");
      return Files.exists(output) ? Files.readString(output) : "";
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  void await(Process process, String what, BooleanSupplier condition) {
    Patience.waitUntil(what)
        .untilAsserted(
            () -> {
              boolean isAlive = process.isAlive();
              boolean holds = condition.getAsBoolean();
              if (!holds && !isAlive) {
                throw new IllegalStateException("It ended before " + what + ":\n" + output());
              }
              assertThat(holds).as(this::output).isTrue();
            });
  }

  @Override
  public void close() {
    // The id of one that ended long ago may be another's by now, which onExit would wait for.
    started.stream()
        .filter(Process::isAlive)
        .forEach(process -> process.destroyForcibly().onExit().join());
  }

  private List<String> arguments(String command, String... options) {
    List<String> words = new ArrayList<>(List.of(command.split(" ", -1)));
    words.add(workspace.toString());
    words.addAll(List.of(options));
    if (command.equals("build") || command.equals("run")) {
      words.addAll(jobOptions);
    }
    return words;
  }
}
