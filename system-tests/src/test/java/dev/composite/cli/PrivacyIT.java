package dev.composite.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.composite.servers.PostgresServer;
import dev.composite.servers.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What another user of the machine, or a reader of the log, can get at. */
class PrivacyIT {
  private static final String SALARY = "salary-of-ada";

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
}
