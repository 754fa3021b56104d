package dev.composite.connectors.sheets;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.composite.config.table.ActivityCode;
import dev.composite.config.table.Status;
import dev.composite.servers.FakeService;
import dev.composite.servers.FakeSheets;
import dev.composite.testkit.TargetContract;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class BoundTabIT extends TargetContract {
  private static final String OWN_TAB =
      "connection: google, spreadsheet: " + FakeSheets.ID + ", sheet: Out, every: 100ms";

  private final FakeSheets google = new FakeSheets();

  @Override
  protected String target() {
    return OWN_TAB + ", overwrite: true";
  }

  @Override
  protected Map<String, String> held() {
    return google.tab("Out").cells.stream()
        .skip(1)
        .collect(Collectors.toMap(row -> (String) row.get(0), row -> (String) row.get(1)));
  }

  @Override
  protected Optional<String> refusedName() {
    return Optional.of("x".repeat(50_001));
  }

  @Test
  void aTabIsAddedGrowsAndShrinksAndIsWrittenOnlyWhenTheTableHasChanged() throws Exception {
    defineFrom(rows(1_500), OWN_TAB);
    assertThat(table.build()).isEmpty();
    assertThat(google.tab("Out").cells).hasSize(1_501);

    defineFrom("id,n\n=1+1,0.12345678901234567\n007,123456789012345678\n", OWN_TAB);
    table.build();
    table.approve();
    assertThat(table.build()).isEmpty();
    assertThat(table.build()).isEmpty();
    assertThat(google.tab("Out").cells)
        .containsExactly(
            List.of("id", "n"),
            List.of("007", "123456789012345678"),
            List.of("=1+1", 0.123456789012346));
    assertThat(google.writes).hasValue(2);

    defineFrom("id,n\n1,1\n", OWN_TAB);
    assertThat(table.build()).as("it knows the rounded numbers for its own").isEmpty();
  }

  @Test
  void emptyColumnsMakeWayUnderTheCapOfAllGridsAndATableThatCannotFitIsRefused() throws Exception {
    google.tab("Out");
    google.tab("Theirs").rows = 383_500; // With 26 columns, this leaves 29,000 cells.
    defineFrom(rows(1_500), OWN_TAB);
    assertThat(table.build()).isEmpty();
    assertThat(google.tab("Out").cells).hasSize(1_501);

    google.tab("Theirs").rows = 384_480;
    defineFrom(rows(2_000), OWN_TAB);
    assertThat(table.build()).containsExactly(ActivityCode.TARGET_UNREACHABLE);
    assertThat(table.complaints()).contains("needs 4,002 cells", "leave 3,520");
    assertThat(google.tab("Out").cells).hasSize(1_501);
  }

  @Test
  void aTableThatIsTooLargeForOneRequestStillReplacesTheTabAtOnce() throws Exception {
    google.tab("Out").cells = Collections.nCopies(70, List.of("old", "old", "old"));
    String longId = "é".repeat(20_000);
    defineFrom(rows(60).replace(",1", longId + ",1"), target());

    assertThat(table.build()).isEmpty();
    assertThat(google.tab("Out").cells)
        .hasSize(61)
        .contains(List.of("0" + longId, 1), List.of("59" + longId, 1));
    assertThat(google.tab("Out").writes).isEqualTo(1);
    assertThat(google.titles()).containsExactly("Out");
  }

  private static String rows(int count) {
    return IntStream.range(0, count).mapToObj(id -> id + ",1\n").collect(joining("", "id,n\n", ""));
  }

  @Test
  void whatAPersonHasWrittenIsKept() throws Exception {
    defineFrom("id,n\n1,1\n", OWN_TAB);
    table.build();
    List<List<Object>> edited = List.of(List.of("id", "n"), List.of("1", 1, "ask Finance"));
    google.tab("Out").cells = edited;
    defineFrom("id,n\n1,2\n", OWN_TAB);

    assertThat(table.build()).containsExactly(ActivityCode.TARGET_UNREACHABLE);
    assertThat(table.complaints()).contains("overwrite: true");
    assertThat(google.tab("Out").cells).isEqualTo(edited);
  }

  @Test
  void aTableIsEmptiedOnlyAfterAReviewAndOneThatWasNeverFullReplacesNothing() throws Exception {
    google.tab("Out").cells = List.of(List.of("theirs"));
    defineFrom("id,n\n", target());
    assertThat(table.build()).isEmpty();
    assertThat(google.writes).hasValue(0);

    defineFrom("id,n\n1,1\n", target());
    table.build();
    defineFrom("id,n\n", target());
    table.build();
    assertThat(table.activity().status()).isEqualTo(Status.PENDING_REMOVAL_REVIEW);
    assertThat(google.tab("Out").cells).hasSize(2);

    table.approve();
    assertThat(table.build()).isEmpty();
    assertThat(google.tab("Out").cells).containsExactly(List.of("id", "n"));
  }

  private void defineFrom(String csv, String bound) throws IOException {
    Files.writeString(folder.resolve("s.csv"), csv);
    table.define(
        connections(),
        "sources: [{alias: s, file: s.csv, key: [id], types: {n: number}}]\ncolumns: all\nbound: [{"
            + bound
            + "}]");
  }

  @AfterEach
  void stop() {
    google.close();
  }

  @Override
  public String connections() {
    return "google: " + google.connection();
  }

  @Override
  public Optional<String> connectionsWith(String secret) {
    return Optional.of("google: " + google.connection(secret));
  }

  @Override
  public AutoCloseable outage() {
    return google.fail(FakeService.Fault.THROTTLED);
  }
}
