package dev.composite.servers;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/**
 * Programs and build products that some tests need. Without one, its tests are skipped, except in
 * CI.
 */
public final class Programs {
  /** The options of a JVM that lives briefly, and so should above all start quickly. */
  public static final List<String> BRIEF_LIFE =
      List.of(
          "-Xmx512m",
          "-XX:TieredStopAtLevel=1",
          "-XX:+UseSerialGC",
          "-XX:+IgnoreUnrecognizedVMOptions",
          "-XX:+UseTransparentHugePages",
          "-XX:MetaspaceSize=256m",
          "-XX:+UnlockDiagnosticVMOptions",
          "-XX:-BytecodeVerificationRemote",
          "-Dpekko.scheduler.tick-duration=50ms");

  private Programs() {}

  public static Path onPath(String program, String debianPackage) {
    return require(
        Stream.concat(
                Pattern.compile(File.pathSeparator).splitAsStream(System.getenv("PATH")),
                Stream.of("/usr/sbin"))
            .map(place -> Path.of(place, program))
            .filter(Files::isExecutable)
            .findFirst(),
        program + " is not installed. On Debian: apt-get install " + debianPackage);
  }

  /** A file that {@code mvn package} makes, by a glob in a module's target folder. */
  public static Path packaged(String module, String glob) throws IOException {
    try (DirectoryStream<Path> files =
        Files.newDirectoryStream(Path.of("..", module, "target").toRealPath(), glob)) {
      return require(
          StreamSupport.stream(files.spliterator(), false).findFirst(),
          glob + " has not been packaged. Run mvn verify.");
    }
  }

  /** The start of a command for a JVM with a {@link #BRIEF_LIFE}. */
  public static List<String> java() {
    List<String> words = new ArrayList<>();
    words.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    words.addAll(BRIEF_LIFE);
    return words;
  }

  /**
   * Runs a program to its end, and returns what it has printed if it ended with the given status.
   */
  public static String run(ProcessBuilder program, int status)
      throws IOException, InterruptedException {
    Process process = program.redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(output).isEqualTo(status);
    return output;
  }

  private static Path require(Optional<Path> found, String absence) {
    assertThat(found.isPresent() || !Boolean.parseBoolean(System.getenv("CI")))
        .as(absence)
        .isTrue();
    if (found.isEmpty()) {
      System.err.println("Skipping a test, since " + absence);
    }
    assumeTrue(found.isPresent(), absence);
    return found.get();
  }
}
