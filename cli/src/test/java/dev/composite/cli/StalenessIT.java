package dev.composite.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.composite.store.Store;
import dev.composite.store.StoreAddress;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A table never says "up to date" while it is known not to be. */
class StalenessIT {
  private static final String UPSTREAM =
      """
      id: joined
      window: 100ms
      sources: [{alias: a, file: a.csv, every: 50ms}, {alias: b, file: b.csv, every: 50ms}]
      join: {match: [{fields: [a.k, b.k]}]}
      columns: [{name: x, from: a.x}, {name: y, from: b.y}]
      gate: {fanoutHaltThreshold: 2}
      """;
  private static final String READER =
      "id: reader\n"
          + "window: 100ms\n"
          + "sources: [{alias: j, composite: joined, every: 50ms}]\n"
          + "columns: [{name: x, from: j.x}]\n";

  @TempDir private Path folder;
  private Shell shell;

  @BeforeEach
  void define() throws IOException {
    shell = Shell.serial(folder);
    shell.write("joined.yaml", UPSTREAM);
    shell.write("reader.yaml", READER);
    shell.write("a.csv", "k,x\n1,a\n1,b\n1,c\n");
    shell.write("b.csv", "k,y\n1,a\n1,b\n1,c\n");
  }

  @Test
  void aReaderWaitsForItsUpstreamsReviewBeforeAndAfterItsFirstRows() throws Exception {
    try (BackgroundRun run = shell.run()) {
      run.awaitOutput("reader: waiting for the review of joined");
      run.await(() -> state("reader"), "BUILDING false [UPSTREAM_HELD joined]");
      assertThat(activity("reader").get("errors")).isEmpty();
      assertThat(headline("reader")).isEqualTo("reader: waiting for the review of joined, 0 rows");

      shell.write("b.csv", "k,y\n1,a\n");
      run.await(() -> state("reader"), "UP_TO_DATE true []");
      assertThat(activity("joined").at("/notes")).isEmpty();

      shell.write("b.csv", "k,y\n1,a\n1,b\n1,c\n2,d\n");
      run.await(() -> state("reader"), "UP_TO_DATE false [UPSTREAM_HELD joined]");
      assertThat(headline("reader")).isEqualTo("reader: waiting for the review of joined, 3 rows");
      assertThat(activity("joined").at("/notes/0/message").asText())
          .isEqualTo(
              "`a.k` lacks 1 key of `b.k`. The left join leaves out the rows of `b` that have such"
                  + " a key.");

      Files.delete(folder.resolve("b.csv"));
      run.await(() -> state("reader"), "UP_TO_DATE false [UPSTREAM_FAILED joined]");
    }
  }

  @Test
  void aTableThatNoJobFollowsSaysWhenItNeedsABuild() throws IOException {
    assertThat(call("build", "joined").status()).isEqualTo(3);
    shell.call("review approve");
    assertThat(state("joined"))
        .isEqualTo("PENDING_FANOUT_REVIEW false [APPROVAL_NOT_APPLIED joined]");
    assertThat(headline("joined")).isEqualTo("joined: approved, waiting for a build, 0 rows");

    shell.call("build");
    shell.write("joined.yaml", UPSTREAM + "name: Only a name\nrebuild: on-demand\n");
    assertThat(state("joined")).isEqualTo("UP_TO_DATE true []");

    shell.write("joined.yaml", UPSTREAM.replace("a.x", "a.k") + "rebuild: on-demand\n");
    assertThat(state("joined")).isEqualTo("UP_TO_DATE false [DEFINITION_CHANGED joined]");
    assertThat(headline("joined")).isEqualTo("joined: out of date, 9 rows");
    assertThat(state("reader")).isEqualTo("UP_TO_DATE false [UPSTREAM_OUTDATED joined]");

    shell.write("joined.yaml", UPSTREAM + "key: [");
    assertThat(state("joined")).isEqualTo("UP_TO_DATE false [DEFINITION_INVALID joined]");

    shell.write("joined.yaml", UPSTREAM);
    try (Store store =
        Store.open(
            StoreAddress.ofFile(
                folder.resolve(".composite/store.db"), "default", Clock.systemUTC()))) {
      store
          .catalog()
          .startJob("joined", "joined.yaml", "another plan", "a killed build", List.of());
    }
    assertThat(state("joined")).isEqualTo("UP_TO_DATE false [BUILD_UNFINISHED joined]");
  }

  @Test
  void aReaderKeepsItsRowsWhenItsUpstreamRenamesAColumn() throws IOException {
    shell.write("b.csv", "k,y\n1,a\n");
    shell.call("build");

    shell.write("joined.yaml", UPSTREAM.replace("name: x", "name: label"));
    assertThat(call("validate", "reader").out())
        .contains("UNKNOWN_FIELD", "`j` reads has no column `x`", "label, y");
    Shell.Result build = call("build", "reader");
    assertThat(build.status()).isEqualTo(1);
    assertThat(build.out())
        .contains("reader: failed, 3 rows", "SOURCE_UNREADABLE j", "lost the field `x`");

    shell.write("joined.yaml", UPSTREAM.replaceFirst("columns: .*", "columns: all"));
    assertThat(call("validate", "reader").out()).contains("no column `x`", "a.k, a.x, b.k, b.y");
  }

  private String state(String id) {
    JsonNode activity = activity(id);
    List<String> causes = new ArrayList<>();
    activity
        .get("staleness")
        .forEach(
            stale ->
                causes.add(stale.get("cause").asText() + " " + stale.get("composite").asText()));
    return activity.get("status").asText() + " " + activity.get("current") + " " + causes;
  }

  private JsonNode activity(String id) {
    return call("activity", id, "--json").json();
  }

  private String headline(String id) {
    return call("activity", id).out().lines().findFirst().orElseThrow();
  }

  private Shell.Result call(String command, String id, String... options) {
    return Shell.callWith(
        false,
        Stream.concat(
                Stream.of(command, folder.resolve(id + ".yaml").toString()), Stream.of(options))
            .toList());
  }
}
