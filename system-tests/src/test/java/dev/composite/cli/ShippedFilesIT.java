package dev.composite.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.composite.servers.Programs;
import java.io.File;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What is shipped besides the code: the archive and the alert rules. */
class ShippedFilesIT {
  @Test
  void theArchiveBuildsTheExampleWithOnlyJava(@TempDir Path folder) throws Exception {
    Path archive = Programs.packaged("cli", "composite-*.tar.gz");
    Programs.run(
        new ProcessBuilder("tar", "--strip-components=1", "-xzf", archive.toString())
            .directory(folder.toFile()),
        0);

    ProcessBuilder build =
        new ProcessBuilder("bin/composite", "build", "examples/projects")
            .directory(folder.toFile());
    build.environment().put("JAVA_HOME", System.getProperty("java.home"));
    build.environment().put("COMPOSITE_JAVA_OPTS", String.join(" ", Programs.BRIEF_LIFE));
    assertThat(Programs.run(build, 0)).contains("up to date, 4 rows");
    assertThat(folder.resolve("examples/projects/.composite/scratch")).isEmptyDirectory();
    assertThat(folder.resolve("completion/composite.bash"))
        .content()
        .contains("approve", "--fresh");
  }

  @Test
  void theAlertRulesAreValidAndFire() throws Exception {
    String promtool = Programs.onPath("promtool", "prometheus").toString();
    File deploy = new File("../deploy");
    assertThat(
            Programs.run(
                new ProcessBuilder(promtool, "check", "rules", "alerts.yaml").directory(deploy), 0))
        .contains("SUCCESS");
    assertThat(
            Programs.run(
                new ProcessBuilder(promtool, "test", "rules", "alerts.test.yaml").directory(deploy),
                0))
        .contains("SUCCESS");
  }
}
