package dev.composite.connectors.adaptive;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.composite.config.table.ActivityCode;
import dev.composite.config.workspace.Workspace;
import dev.composite.servers.FakeAdaptive;
import dev.composite.servers.FakeService;
import dev.composite.spi.Connectors;
import dev.composite.testkit.TargetContract;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.attribute.FileTime;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ImportIT extends TargetContract {
  private static final String CELLS =
      "connection: adaptive, version: Budget, period: month, value: amount, map: {Level: level,"
          + " Account: account}";
  private static final String HEADER = "id,account,level,month,amount\n";

  private final FakeAdaptive adaptive = new FakeAdaptive();

  @Override
  protected String target() {
    return "connection: adaptive, version: Budget, sheet: People, overwrite: true, every: 100ms";
  }

  @Override
  protected Map<String, String> held() {
    return adaptive.sheet.stream()
        .skip(1)
        .collect(Collectors.toMap(row -> row.get(0), row -> row.get(1)));
  }

  @Override
  protected Optional<String> refusedName() {
    return Optional.of(FakeAdaptive.UNKNOWN_VALUE);
  }

  @Test
  void aCellThatItsRowHasLeftIsClearedAndOneThatIsNotOursIsNot() throws Exception {
    adaptive.cells.put("4000/HQ/01/2027", "99");
    defineFrom(
        HEADER + "1,4000,WEST,2027-01-15,10.5\n2,4000,EAST,01/2027,20\n3,4100,EAST,02/2027,30\n",
        CELLS + ", cube: Sales");
    assertThat(table.build()).isEmpty();
    assertThat(adaptive.cells).hasSize(4).containsEntry("4000/WEST/01/2027", "10.5");

    defineFrom(
        HEADER + "1,4000,WEST,2027-03-15,10.5\n2,4000,EAST,01/2027,\n", CELLS + ", cube: Sales");
    adaptive.failsImports = true;
    assertThat(table.build()).containsExactly(ActivityCode.NOT_DELIVERED);
    adaptive.failsImports = false;
    assertThat(table.build()).isEmpty();
    assertThat(adaptive.cells)
        .isEqualTo(Map.of("4000/HQ/01/2027", "99", "4000/WEST/03/2027", "10.5"));
  }

  @Test
  void aMistypedLevelCostsNoCellAndACellIsClearedOnlyOnce() throws Exception {
    String sound = HEADER + "0,4000,HQ,01/2027,9\n";
    defineFrom(sound + "1,4000,WEST,01/2027,1\n2,4100,EAST,01/2027,2\n", CELLS);
    table.build();
    defineFrom(sound + "1,4000,WETS,01/2027,1\n", CELLS);
    assertThat(table.build()).containsExactly(ActivityCode.NOT_DELIVERED);
    assertThat(adaptive.cells)
        .containsEntry("4000/WEST/01/2027", "1")
        .containsEntry("4100/EAST/01/2027", "0");
    assertThat(table.complaints()).contains("no level \"WETS\"");

    adaptive.cells.put("4100/EAST/01/2027", "77");
    defineFrom(sound + "1,4000,west,01/2027,3\n", CELLS);
    assertThat(table.build()).isEmpty();
    assertThat(adaptive.cells)
        .containsEntry("4000/WEST/01/2027", "3")
        .containsEntry("4100/EAST/01/2027", "77");
  }

  @Test
  void aSheetNeedsConsentAndCellsNeedTheirColumns() throws Exception {
    defineFrom(
        HEADER,
        "connection: adaptive, version: Budget, sheet: People}, {"
            + CELLS.replace("amount", "amuont").replace("Level", "Place"));

    assertThat(
            Workspace.load(folder, Connectors.installed())
                .files()
                .get(0)
                .problems()
                .inLineOrder()
                .toString())
        .contains("overwrite: true", "no column `amuont`", "needs its Level");
  }

  private void defineFrom(String csv, String bound) throws IOException {
    // A job would wait for a file that has only just been written.
    Files.setLastModifiedTime(
        Files.writeString(folder.resolve("s.csv"), csv), FileTime.fromMillis(0));
    String columns =
        Stream.of(HEADER.strip().split(",", -1))
            .map("{name: %1$s, from: s.%1$s}"::formatted)
            .collect(joining(", "));
    table.define(
        connections(),
        "sources: [{alias: s, file: s.csv, key: [id]}]\ncolumns: ["
            + columns
            + "]\nbound: [{"
            + bound
            + "}]");
  }

  @AfterEach
  void stop() {
    adaptive.close();
  }

  @Override
  public String connections() {
    return "adaptive: " + adaptive.connection();
  }

  @Override
  public Optional<String> connectionsWith(String secret) {
    return Optional.of("adaptive: " + adaptive.connection(secret));
  }

  @Override
  public AutoCloseable outage() {
    return adaptive.fail(FakeService.Fault.THROTTLED);
  }
}
