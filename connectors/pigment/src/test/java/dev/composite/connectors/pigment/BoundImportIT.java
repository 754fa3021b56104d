package dev.composite.connectors.pigment;

import static org.assertj.core.api.Assertions.assertThat;

import dev.composite.config.table.ActivityCode;
import dev.composite.config.workspace.Workspace;
import dev.composite.servers.FakePigment;
import dev.composite.servers.FakeService;
import dev.composite.spi.Connectors;
import dev.composite.testkit.TargetContract;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.attribute.FileTime;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class BoundImportIT extends TargetContract {
  private final FakePigment pigment = new FakePigment();

  @Override
  protected String target() {
    return "connection: pigment, every: 100ms, import: " + FakePigment.IMPORT;
  }

  @Override
  protected Map<String, String> held() {
    return pigment.list.stream().collect(Collectors.toMap(row -> row.get(0), row -> row.get(1)));
  }

  @Override
  protected Optional<String> refusedName() {
    return Optional.of(FakePigment.UNKNOWN_ITEM);
  }

  @Test
  void anImportThatFailsLaterIsListedInPigmentsWordsAndSentAgain() throws Exception {
    defineFrom("id,name\n1,Anna\n", target());
    pigment.failsImports = true;
    assertThat(table.build()).containsExactly(ActivityCode.NOT_DELIVERED);
    assertThat(table.complaints()).contains("The block is locked");

    pigment.failsImports = false;
    assertThat(table.build()).isEmpty();
    assertThat(held()).isEqualTo(Map.of("1", "Anna"));
  }

  @Test
  void itIsNeverASource() throws Exception {
    table.define(connections(), "connection: pigment, file: list.csv", "");

    assertThat(
            Workspace.load(folder, Connectors.installed()).files().get(0).problems().inLineOrder())
        .singleElement()
        .asString()
        .contains("WRONG_CONNECTION", "only a target");
  }

  private void defineFrom(String csv, String bound) throws IOException {
    // A job would wait for a file that has only just been written.
    Files.setLastModifiedTime(
        Files.writeString(folder.resolve("s.csv"), csv), FileTime.fromMillis(0));
    table.define(
        connections(),
        "sources: [{alias: s, file: s.csv, key: [id]}]\ncolumns: all\nbound: [{" + bound + "}]");
  }

  @AfterEach
  void stop() {
    pigment.close();
  }

  @Override
  public String connections() {
    return "pigment: " + pigment.connection();
  }

  @Override
  public Optional<String> connectionsWith(String secret) {
    return Optional.of("pigment: " + pigment.connection(secret));
  }

  @Override
  public AutoCloseable outage() {
    return pigment.fail(FakeService.Fault.THROTTLED);
  }
}
