package dev.composite.cli;

import dev.composite.servers.Programs;
import java.io.File;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.List;

/** Starts the command from the jars that ship, with a class archive, which halves each start. */
final class PackagedCommand {
  private static final String TRIAL =
      """
      id: t
      window: 300ms
      sources: [{alias: a, file: s.csv}, {alias: b, file: s.csv}]
      join: {type: left, match: [{fields: [a.id, b.id]}]}
      columns: [{name: id, from: a.id}, {name: total, rollup: sum, from: b.id}]
      bound: [{connection: app, table: t}]
      """;

  private PackagedCommand() {}

  /** What comes before the command's own arguments. */
  static synchronized List<String> words() throws IOException {
    Path jar = Programs.packaged("cli", "composite-cli-*[0-9].jar");
    Path archive =
        jar.resolveSibling("classes-" + Files.getLastModifiedTime(jar).toMillis() + ".jsa");
    // Several test processes get here together, and one recording serves them all.
    try (FileChannel turn =
            FileChannel.open(
                Path.of(archive + ".lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        FileLock lock = turn.lock()) {
      if (!Files.exists(archive)) {
        record(jar, archive);
      }
    }
    return words(jar, "-XX:SharedArchiveFile=" + archive);
  }

  /** A short run loads all that a build does, and also what checkpoints and targets need. */
  private static void record(Path jar, Path archive) throws IOException {
    Path trial = Files.createTempDirectory(jar.getParent(), "trial-");
    Path recorded = trial.resolve("classes.jsa");
    try (Shell shell = new Shell(trial)) {
      shell.write("connections.yaml", "app: {jdbc: 'jdbc:sqlite:app.db'}");
      shell.write("s.csv", "id\n1\n");
      shell.write("t.yaml", TRIAL);
      Process run = shell.start(words(jar, "-XX:ArchiveClassesAtExit=" + recorded), "run");
      shell.await(run, "the trial is up to date", () -> shell.output().contains("up to date"));
      run.destroy();
      run.onExit().join();
    }
    Files.move(recorded, archive, StandardCopyOption.ATOMIC_MOVE);
  }

  private static List<String> words(Path jar, String archive) {
    List<String> words = Programs.java();
    words.addAll(
        List.of(
            "-Xlog:disable",
            archive,
            "-cp",
            jar + File.pathSeparator + jar.resolveSibling("lib") + "/*",
            Main.class.getName()));
    return words;
  }
}
