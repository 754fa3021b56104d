package dev.composite.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.composite.host.local.Home;
import dev.composite.host.local.TableLocks;
import dev.composite.spi.Connectors;
import dev.composite.store.Store;
import dev.composite.store.Submission;
import dev.composite.store.access.Lease;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A table is deleted only when nothing can be using it. */
class DeletionIT {
  private static final String OF_A_FILE =
      "rebuild: on-demand\nsources: [{alias: s, file: s.csv}]\ncolumns: all\n";

  @TempDir private Path folder;
  private Shell shell;
  private Home home;
  private Store store;

  @BeforeEach
  void storeATable() throws IOException {
    shell = new Shell(folder);
    shell.write("t.yaml", "id: t\n" + OF_A_FILE);
    home =
        new Home(folder.toRealPath(), null, "default", Connectors.installed(), Clock.systemUTC());
    store = Store.open(home.store());
    store.catalog().startJob("t", "t.yaml", "plan", "lineage", List.of());
  }

  @AfterEach
  void close() {
    store.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {id: r, sources: [{alias: s, composite: t}, columns: all}    | r.yaml may read t
          {id: r, sources: [{alias: s, compsite: t}], columns: all}    | r.yaml may read t
          {id: r, sources: [{alias: s, composite: [t]}], columns: all} | r.yaml may read t
          {id: r, sources: [{alias: s, composite: T}], columns: all}   | r.yaml may read t
          {id: r, source: [{alias: s, composite: t}], columns: all}    | r.yaml may read t
          ''                                                           | r.yaml may read t
          {sources: [{alias: s, composite: t}], columns: all}          | t is read by r.yaml
          {id: t, sources: [{alias: s, file: s.csv}], columns: all}    | also belongs to r.yaml
          """)
  void aSlipInAnotherFileRefuses(String yaml, String message) throws IOException {
    shell.write("r.yaml", yaml);
    assertRefused(message);
  }

  @Test
  void aFileThatCannotBeOpenedRefusesUnlessItGoesToo() throws IOException {
    Files.createSymbolicLink(folder.resolve("r.yaml"), folder.resolve("unmounted"));
    assertRefused("r.yaml may read t: it has an error (UNREADABLE_DEFINITION, line 1)");

    assertThat(shell.call("delete").out()).contains("Deleted all that was stored for t.");
  }

  @Test
  void aBrokenFileDoesNotTakeTheTableOfTheFileThatHasItsOldId() throws IOException {
    shell.write("moved.yaml", "id: t\n" + OF_A_FILE);
    shell.write("t.yaml", "{{{");
    assertRefused("also belongs to moved.yaml");
  }

  @Test
  void aJobRefusesWhileItsDefinitionIsGoneOrEdited() throws Exception {
    store.catalog().admit(new Submission("r", "r.yaml", "an older plan", "lineage", List.of()));
    try (TableLocks.Held job = home.locks().acquire("r", Lease.Purpose.RUN)) {
      assertRefused("The job of r may read t");
      shell.write("r.yaml", "id: r\n" + OF_A_FILE);
      assertRefused("The job of r may read t");
    }
    Files.delete(folder.resolve("r.yaml"));

    assertThat(deleteTable().status()).isZero();
    assertThat(store.catalog().all()).containsOnlyKeys("r");
  }

  @Test
  void theConsoleRefusesAsTheCommandDoes() throws Exception {
    shell.write("r.yaml", "id: r\nsources: [{alias: s, composite: t}\n");
    try (Server server = new Server("serve", folder)) {
      HttpResponse<String> refused = server.send("DELETE", "/api/v1/composites/t", Map.of());
      assertThat(refused.statusCode()).isEqualTo(409);
      assertThat(refused.body()).contains("r.yaml may read t", "composite validate");
      assertThat(folder.resolve("t.yaml")).exists();

      assertThat(server.send("DELETE", "/api/v1/composites/r", Map.of()).statusCode())
          .isEqualTo(204);
      assertThat(server.send("DELETE", "/api/v1/composites/t", Map.of()).statusCode())
          .isEqualTo(204);
    }
  }

  private void assertRefused(String message) {
    Shell.Result result = deleteTable();
    assertThat(result.err()).contains(message, "Nothing was deleted.");
    assertThat(result.status()).isEqualTo(1);
    assertThat(store.catalog().find("t")).isPresent();
  }

  private Shell.Result deleteTable() {
    return Shell.callWith(false, List.of("delete", folder.resolve("t.yaml").toString()));
  }
}
