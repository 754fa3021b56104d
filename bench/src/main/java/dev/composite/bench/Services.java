package dev.composite.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.composite.config.value.Json;
import dev.composite.servers.FakeAdaptive;
import dev.composite.servers.FakePigment;
import dev.composite.servers.FakeSheets;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.apache.commons.io.FileUtils;

/**
 * Builds a large sheet, a large export and a large push with the command, in a heap of 512 MB. The
 * services are the tests' fakes, in this process. Its argument is the command.
 */
final class Services {
  private static final int SHEET_ROWS = 200_000;
  private static final int CELLS = 1_000_000;
  private static final int PERIODS = 10;

  private final String command;
  private final Path folder = Files.createTempDirectory("services-");

  private Services(String command) throws IOException {
    this.command = command;
  }

  public static void main(String[] arguments) throws Exception {
    Services bench = new Services(arguments[0]);
    try (FakeSheets google = new FakeSheets();
        FakeAdaptive adaptive = new FakeAdaptive();
        FakePigment pigment = new FakePigment()) {
      String connections =
          "google: %s%nadaptive: %s%npigment: %s%n"
              .formatted(google.connection(), adaptive.connection(), pigment.connection());
      Files.writeString(bench.folder.resolve("connections.yaml"), connections);
      bench.readSheet(google);
      bench.exportAndPush(adaptive, pigment);
    } finally {
      FileUtils.deleteDirectory(bench.folder.toFile());
    }
  }

  private void readSheet(FakeSheets google) throws Exception {
    List<List<Object>> rows =
        new ArrayList<>(
            List.of(
                List.of(
                    "id", "customer", "territory", "rep", "day", "quantity", "amount", "note")));
    FakeSheets.Serial day = new FakeSheets.Serial(46_388, "1/1/2027", "DATE", "M/d/yyyy");
    for (int row = 0; row < SHEET_ROWS; row++) {
      rows.add(
          List.of(
              row,
              "Customer " + row,
              "T" + row % 50,
              "rep-" + row % 900,
              day,
              row % 17,
              row / 4.0,
              "renewal, as agreed"));
    }
    google.tab("Big").cells = rows;
    build(
        "sheet",
        "{alias: s, connection: google, spreadsheet: " + FakeSheets.ID + ", key: [id]}",
        "",
        SHEET_ROWS);
  }

  /** The second build finds the table unchanged, and has only the new target to fill. */
  private void exportAndPush(FakeAdaptive adaptive, FakePigment pigment) throws Exception {
    for (int cell = 0; cell < CELLS; cell++) {
      int place = cell / PERIODS;
      adaptive.cells.put(
          String.format(
              Locale.ROOT, "A%d/L%d/%02d/2027", place % 100, place / 100, cell % PERIODS + 1),
          cell + ".5");
    }
    String export =
        "{alias: s, connection: adaptive, version: Budget, key: [account, level, period]}";
    build("cells", export, "", CELLS);
    build("cells", export, "{connection: pigment, import: " + FakePigment.IMPORT + "}", CELLS);
    if (pigment.list.size() != CELLS) {
      throw new IllegalStateException("Pigment has " + pigment.list.size() + " rows");
    }
  }

  private void build(String id, String source, String bound, int rows) throws Exception {
    Path definition =
        Files.writeString(
            folder.resolve(id + ".yaml"),
            "id: %s%nsources: [%s]%ncolumns: all%nbound: [%s]%n".formatted(id, source, bound));
    ProcessBuilder build =
        new ProcessBuilder(command, "build", definition.toString(), "--json")
            .redirectError(ProcessBuilder.Redirect.INHERIT);
    build.environment().put("COMPOSITE_JAVA_OPTS", "-Xmx512m");
    Instant began = Instant.now();
    Process process = build.start();
    String reply = new String(process.getInputStream().readAllBytes(), UTF_8);
    if (process.waitFor() != 0 || Json.read(reply, JsonNode.class).path("rows").asInt() != rows) {
      throw new IllegalStateException("The build has failed: " + reply);
    }
    System.out.printf(
        Locale.ROOT,
        "%s%s: %,d rows in %d s%n",
        id,
        bound.isEmpty() ? "" : ", pushed",
        rows,
        Duration.between(began, Instant.now()).toSeconds());
  }
}
