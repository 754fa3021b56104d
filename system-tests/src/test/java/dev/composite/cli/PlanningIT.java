package dev.composite.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.composite.servers.FakeAdaptive;
import dev.composite.servers.FakePigment;
import dev.composite.servers.FakeService;
import dev.composite.servers.FakeSheets;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The planning example on the fakes of its three services, with a tab as one more target. */
class PlanningIT {
  private static final Path EXAMPLE = Path.of("../examples/planning");
  private static final Map<String, String> FIRST =
      Map.of("4000/WEST/01/2027", "2000.5", "4000/EAST/01/2027", "720", "4100/EAST/02/2027", "300");

  private final FakeSheets google = new FakeSheets();
  private final FakeAdaptive adaptive = new FakeAdaptive();
  private final FakePigment pigment = new FakePigment();

  @TempDir private Path folder;
  private Shell shell;

  @BeforeEach
  void copyTheExample() throws Exception {
    shell = Shell.serial(folder);
    try (Connection erp = DriverManager.getConnection("jdbc:sqlite:" + folder.resolve("erp.db"));
        Statement statement = erp.createStatement()) {
      statement.executeUpdate(Files.readString(EXAMPLE.resolve("bookings.sql")));
    }
    google.tab("Territories").cells =
        Files.readAllLines(EXAMPLE.resolve("territories.csv")).stream()
            .map(line -> List.<Object>copyOf(List.of(line.split(",", -1))))
            .toList();
    logIn("right-key", FakeAdaptive.PASSWORD, FakePigment.KEY);
    shell.write(
        "connections.yaml",
        Files.readString(EXAMPLE.resolve("connections.yaml"))
            .replace(
                "google.json}",
                "google.json}\n  requestsPerMinute: 100000\n  endpoint: " + google.address())
            .replace("https://api.adaptiveplanning.com", adaptive.address())
            .replace("https://pigment.app", pigment.address())
            .replace("${ADAPTIVE_USER}", "loader@example.com")
            .replaceAll("\\$\\{([A-Z_]+)}", "\\${file:$1}")
            .replace("  role: source\nerp", "erp"));
    shell.write(
        "t.yaml",
        Files.readString(EXAMPLE.resolve("bookings-by-territory.yaml"))
                .replaceFirst("(?s)\n+tests:.*", "\n")
                .replace("YOUR-SPREADSHEET", FakeSheets.ID + ", every: 200ms")
                .replace("cube: Bookings", "cube: Bookings\n    every: 200ms")
                .replace("YOUR-IMPORT", FakePigment.IMPORT + "\n    every: 1s")
            + "  - {connection: google, spreadsheet: "
            + FakeSheets.ID
            + ", sheet: Out, every: 200ms}\nwindow: 200ms\n");
  }

  @AfterEach
  void close() {
    shell.close();
    Stream.of(google, adaptive, pigment).forEach(FakeService::close);
  }

  @Test
  void anEditReachesBothAHeldWindowNeitherAndAKillInMidImportLosesNothing() throws Exception {
    Process job = shell.start("run");
    shell.await(job, "the first rows are there", () -> allHave(FIRST));

    territories("WEST", "EAST", "");
    Map<String, String> moved = Map.of("4000/WEST/01/2027", "1200", "4000/EAST/01/2027", "800.5");
    shell.await(job, "the edit has arrived", () -> allHave(moved));

    territories("", "", "");
    shell.await(
        job,
        "the window is held",
        () -> shell.activity().get("status").asText().equals("PENDING_REMOVAL_REVIEW"));
    assertThat(allHave(moved)).isTrue();

    int imports = adaptive.imports.get();
    pigment.holdsImports = true;
    adaptive.answerGate = new CountDownLatch(1);
    territories("HQ", "HQ", "HQ");
    shell.await(
        job,
        "both are importing",
        () -> pigment.looksAtARunningImport.get() > 0 && adaptive.imports.get() > imports);
    job.destroyForcibly().waitFor();
    adaptive.answerGate.countDown();
    territories("WEST", "WEST", "EAST");
    int looks = pigment.looksAtARunningImport.get();
    try (BackgroundRun next = shell.run()) {
      // It follows the import of the job before.
      next.await(
          () -> adaptive.cells.equals(FIRST) && pigment.looksAtARunningImport.get() > looks + 1,
          true);
      pigment.holdsImports = false;
      next.await(() -> allHave(FIRST), true);
    }
    assertThat(pigment.overlaps).hasValue(0);
  }

  @ParameterizedTest
  @EnumSource(names = "NONE", mode = EnumSource.Mode.EXCLUDE)
  void aFaultIsListedAndOutlasted(FakeService.Fault fault) throws Exception {
    try (BackgroundRun run = runUntilLevel()) {
      Stream.of(google, adaptive, pigment).forEach(service -> service.fault = fault);
      run.await(shell::errors, List.of("SOURCE_UNREADABLE 1"));
      book(301);
      run.await(() -> Collections.frequency(shell.errors(), "TARGET_UNREACHABLE 1"), 3);
      Stream.of(google, adaptive, pigment)
          .forEach(service -> service.fault = FakeService.Fault.NONE);
      awaitLevel(run, 301);
    }
  }

  @Test
  void aPartialSuccessIsListedInTheServicesWordsAndAFailedCellIsNotSent() throws Exception {
    try (BackgroundRun run = runUntilLevel()) {
      google.writesOnlyTheHeader = true;
      territories("WEST", "WEST", FakePigment.UNKNOWN_ITEM);
      run.await(shell::errors, List.of("NOT_DELIVERED 2", "NOT_DELIVERED 1", "NOT_DELIVERED 1"));
      assertThat(shell.activity().toString())
          .contains(
              "Adaptive has no level", "MissingModalitySkippedDataRow", "Google has written 1 of");
      google.writesOnlyTheHeader = false;
      territories("WEST", "WEST", "EAST");
      awaitLevel(run, 300);

      territories("WEST", "Loading...", "EAST");
      run.await(
          () -> shell.errors().stream().filter(error -> error.startsWith("NOT_DEL")).count(), 3L);
      assertThat(shell.activity().toString()).contains("its `territory` has failed");
      assertThat(allHave(FIRST)).as("each tool keeps what it had").isTrue();
      territories("WEST", "WEST", "EAST");
      awaitLevel(run, 300);
    }
  }

  @Test
  void aWrongLoginIsTriedOnceAndNoSecretIsShownOrKept() throws Exception {
    try (BackgroundRun run = runUntilLevel()) {
      logIn("wrong-s3cret", "wrong-s3cret", "wrong-s3cret");
      run.await(shell::errors, List.of("SOURCE_UNREADABLE 1"));
      book(301);
      run.await(() -> Collections.frequency(shell.errors(), "TARGET_UNREACHABLE 1"), 3);
      assertThat(shell.activity() + shell.call(1, "check").out() + run.output())
          .contains(
              "Google refuses the key",
              "Pigment refuses the key",
              "Adaptive Planning refuses the login")
          .doesNotContain("s3cret");
      assertThat(Stream.of(google, adaptive, pigment))
          .allSatisfy(service -> assertThat(service.refusedLogins).hasValue(1));
      logIn("right-key", FakeAdaptive.PASSWORD, FakePigment.KEY);
      awaitLevel(run, 301);
    }
    try (Stream<Path> kept = Files.walk(folder.resolve(".composite"))) {
      for (Path file : kept.filter(Files::isRegularFile).toList()) {
        assertThat(Files.readString(file, StandardCharsets.ISO_8859_1))
            .as("%s", file)
            .doesNotContain("s3cret", FakeSheets.TOKEN, "PRIVATE KEY");
      }
    }
  }

  @Test
  void checkChangesNothingAndSaysWhatToGrant() {
    assertThat(shell.call("check", "--json").json().findValuesAsText("ok"))
        .hasSize(6)
        .containsOnly("true");

    google.isEditable = false;
    assertThat(shell.call(1, "check").out())
        .containsOnlyOnce("FAILS")
        .contains("Share it with " + google.email + " as an editor");
    assertThat(google.writes.get() + adaptive.imports.get() + pigment.pushes.get()).isZero();
    assertThat(folder.resolve(".composite")).doesNotExist();
  }

  /** A lost answer to a push is waited out in a second. */
  private BackgroundRun runUntilLevel() throws IOException {
    String definition = Files.readString(folder.resolve("t.yaml"));
    shell.write(
        "t.yaml",
        definition
            .replace("every: 1s", "every: 1s\n    longestImport: 1s")
            .replace("key: [id]", "key: [id], every: 200ms"));
    BackgroundRun run = shell.run();
    awaitLevel(run, 300);
    return run;
  }

  private void awaitLevel(BackgroundRun run, int lastAmount) {
    Map<String, String> expected = new HashMap<>(FIRST);
    expected.put("4100/EAST/02/2027", String.valueOf(lastAmount));
    run.await(() -> allHave(expected), true);
    run.await(shell::errors, List.of());
  }

  private boolean allHave(Map<String, String> cells) {
    return adaptive.cells.equals(cells)
        && asCells(pigment.list.stream()).equals(cells)
        && asCells(google.tab("Out").cells.stream().skip(1)).equals(cells);
  }

  private static Map<String, String> asCells(Stream<? extends List<?>> rows) {
    return rows.collect(
        Collectors.toMap(
            row -> row.get(1) + "/" + row.get(0) + "/" + row.get(2), row -> row.get(3).toString()));
  }

  /** A customer without one is left out. */
  private void territories(String alder, String birch, String ivy) {
    google.tab("Territories").cells =
        Stream.of(
                List.<Object>of("customer", "territory"),
                List.<Object>of("Alder Mills", alder),
                List.<Object>of("Birch Freight", birch),
                List.<Object>of("Ivy Glass", ivy))
            .filter(row -> !row.contains(""))
            .toList();
  }

  private void book(int amount) throws SQLException {
    try (Connection erp = DriverManager.getConnection("jdbc:sqlite:" + folder.resolve("erp.db"));
        Statement statement = erp.createStatement()) {
      statement.executeUpdate("UPDATE bookings SET amount = " + amount + " WHERE id = 4");
    }
  }

  private void logIn(String googleKeyId, String adaptivePassword, String pigmentKey)
      throws IOException {
    shell.write("google.json", google.key(googleKeyId));
    shell.write("ADAPTIVE_PASSWORD", adaptivePassword);
    shell.write("PIGMENT_KEY", pigmentKey);
  }
}
