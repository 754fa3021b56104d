package dev.composite.connectors.sheets;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.composite.config.table.Status;
import dev.composite.servers.FakeService;
import dev.composite.servers.FakeSheets;
import dev.composite.testkit.TargetContract;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.attribute.FileTime;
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

  private static String rows(int count) {
    return IntStream.range(0, count).mapToObj(id -> id + ",1\n").collect(joining("", "id,n\n", ""));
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
    // A job would wait for a file that has only just been written.
    Files.setLastModifiedTime(
        Files.writeString(folder.resolve("s.csv"), csv), FileTime.fromMillis(0));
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
