package dev.composite.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.composite.servers.Loopback;
import dev.composite.servers.PostgresServer;
import dev.composite.servers.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What another user of the machine, or a reader of the log, can get at. */
class PrivacyIT {
  private static final String SALARY = "salary-of-ada";
  private static final String LISTENING = "0A";

  @TempDir private Path folder;

  private Shell shell;

  @BeforeEach
  void open() throws IOException {
    shell = new Shell(folder);
    shell.write("t.yaml", "id: t\nwindow: 50ms\nsources: [{alias: s, file: s.csv}]\ncolumns: all");
    shell.write("s.csv", "v\n" + SALARY + "\n");
  }

  @AfterEach
  void close() {
    shell.close();
  }

  @Test
  void onlyTheConsoleListens() throws Exception {
    assumeTrue(Files.exists(Path.of("/proc/self/net/tcp")), "Sockets are listed as on Linux");
    int port = Loopback.freePort();

    Process serve = shell.start("serve", "--port", String.valueOf(port));
    shell.await(serve, "the table is built", () -> shell.output().contains("up to date"));

    assertThat(listeningPorts(serve)).containsExactly(port);
  }

  @Test
  void whatIsKeptIsClosedToOtherUsersAlsoWhereItWasOpen() throws IOException {
    Path kept = Files.createDirectory(folder.resolve(".composite"));
    Files.setPosixFilePermissions(kept, PosixFilePermissions.fromString("rwxr-xr-x"));
    Path store = folder.resolve("elsewhere.db");

    shell.call("build", "--store", "jdbc:sqlite:" + store);

    assertThat(List.of(kept, store))
        .map(path -> PosixFilePermissions.toString(Files.getPosixFilePermissions(path)))
        .containsExactly("rwx------", "rw-------");
  }

  @Test
  void aDriversErrorIsToldWithoutTheRowThatItQuotes() throws Exception {
    TestDatabase store = PostgresServer.shared().newDatabase();
    shell.call("activity", "--store", store.urlWithLogin());
    store.execute("ALTER TABLE composite.table_rows ADD CHECK (cells NOT LIKE '%salary%')");

    assertThat(shell.start("build", "--store", store.urlWithLogin()).waitFor()).isOne();

    assertThat(
            List.of(shell.output(), Files.readString(folder.resolve(".composite/composite.log"))))
        .allSatisfy(text -> assertThat(text).doesNotContain(SALARY).contains("23514"));
  }

  private static List<Integer> listeningPorts(Process process) throws IOException {
    Path own = Path.of("/proc", String.valueOf(process.pid()));
    Set<String> open = new HashSet<>();
    try (Stream<Path> descriptors = Files.list(own.resolve("fd"))) {
      for (Path descriptor : descriptors.toList()) {
        try {
          open.add(Files.readSymbolicLink(descriptor).toString());
        } catch (NoSuchFileException closedMeanwhile) {
          // It no longer listens, if it ever did.
        }
      }
    }

    List<Integer> ports = new ArrayList<>();
    for (Path table : List.of(own.resolve("net/tcp"), own.resolve("net/tcp6"))) {
      for (String line : Files.exists(table) ? Files.readAllLines(table) : List.<String>of()) {
        String[] fields = line.strip().split("\\s+", -1);
        if (fields[3].equals(LISTENING) && open.contains("socket:[" + fields[9] + "]")) {
          ports.add(Integer.parseInt(fields[1].replaceFirst(".*:", ""), 16));
        }
      }
    }
    return ports;
  }
}
