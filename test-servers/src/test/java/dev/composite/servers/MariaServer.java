package dev.composite.servers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.composite.testkit.Patience;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.util.FileUtils;

/**
 * The machine's own MariaDB, started once for all tests. Without one they are skipped, except in
 * CI.
 */
public final class MariaServer {
  private static final String PASSWORD = "battery-staple";

  private static MariaServer shared;

  private final Path folder = TemporaryFolders.create("mariadb-");
  private final int port = Loopback.freePort();
  private final Process server;
  private int databases;

  private MariaServer(Path program, Path installer) throws IOException, InterruptedException {
    assertThat(launch(installer, "--skip-test-db").waitFor())
        .as("mariadb-install-db; see %s", folder)
        .isZero();
    Path init =
        Files.writeString(
            folder.resolve("init.sql"),
            "CREATE USER app@'127.0.0.1' IDENTIFIED BY '"
                + PASSWORD
                + "';\nGRANT ALL ON *.* TO app@'127.0.0.1';\n");
    // Not strict, as on many old servers, to show that no value is cut without a word.
    server =
        launch(
            program,
            "--port=" + port,
            "--bind-address=" + Loopback.ADDRESS,
            "--socket=" + folder.resolve("socket"),
            "--skip-name-resolve",
            "--init-file=" + init,
            "--sql-mode=",
            "--character-set-server=utf8mb4");
    Runtime.getRuntime().addShutdownHook(new Thread(this::remove));
    Patience.waitUntil("MariaDB answers")
        .failFast("MariaDB has ended; see " + folder, () -> !server.isAlive())
        .until(() -> database("").rows("SELECT 1").equals(List.of("1")));
  }

  public static synchronized MariaServer shared() throws IOException, InterruptedException {
    if (shared == null) {
      shared =
          new MariaServer(
              Programs.onPath("mariadbd", "mariadb-server"),
              Programs.onPath("mariadb-install-db", "mariadb-server"));
    }
    return shared;
  }

  public TestDatabase newDatabase() throws SQLException {
    String name = "test_" + ++databases;
    database("").execute("CREATE DATABASE " + name);
    return database(name);
  }

  private TestDatabase database(String name) {
    return new TestDatabase(
        "jdbc:mariadb://" + Loopback.ADDRESS + ":" + port + "/" + name, "app", PASSWORD);
  }

  private Process launch(Path program, String... options) throws IOException {
    List<String> words =
        new ArrayList<>(
            List.of(
                program.toString(),
                "--no-defaults",
                "--datadir=" + folder.resolve("data"),
                "--user=" + System.getProperty("user.name"),
                "--innodb-log-file-size=16M"));
    words.addAll(List.of(options));
    return new ProcessBuilder(words)
        .redirectErrorStream(true)
        .redirectOutput(folder.resolve("log").toFile())
        .start();
  }

  private void remove() {
    server.destroyForcibly().onExit().join();
    FileUtils.deleteDirectoryQuietly(folder.toFile());
  }
}
