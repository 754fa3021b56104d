package dev.composite.host.draft;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.composite.config.workspace.Workspace;
import dev.composite.host.TestHost;
import dev.composite.host.build.Builds;
import dev.composite.host.sample.Validation;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DraftIT {
  @TempDir private Path folder;
  private TestHost host;

  @BeforeEach
  void open() {
    host = TestHost.withJobs(folder);
  }

  @AfterEach
  void close() throws Exception {
    host.close();
  }

  @Test
  void itFindsKeysAndMatchesAndWhatItPrintsBuilds() throws Exception {
    write("People 2026.csv", "id,name: full", 30, row -> row + ",NULL");
    write(
        "orders.csv",
        "id,user_id,quantity",
        40,
        row -> row + "," + (row % 30 + 1) + "," + (row % 30 + 1));
    write(
        "lines.csv",
        "orderID,article,lineNo",
        80,
        row -> "00" + (row + 1) / 2 + ",A-" + row % 5 + "," + row % 2);
    write("goods.csv", "code,price", 6, row -> "a-" + (row - 1) + "," + row + ".5");

    String draft = text(draft("People 2026.csv", "orders.csv", "lines.csv", "goods.csv"));

    assertThat(draft)
        .contains(
            "sources:\n  # orderID with lineNo is unique in its 80 rows.",
            "{fields: [lines.orderID, orders.id], coerce: numeric}",
            "{fields: [lines.article, goods.code]}",
            "{fields: [orders.user_id, people_2026.id]}",
            "empty: [\"NULL\"]",
            "100% of the 5 values of lines.article are in goods.code");
    host.write("draft.yaml", draft);
    assertThat(host.build()).isEqualTo(Builds.BuildResult.UP_TO_DATE);
    assertThat(host.activity("lines").rows()).isEqualTo(80);
  }

  @Test
  void itGuessesNothingOfUnrelatedFiles() throws IOException {
    write(
        "trees.csv",
        "id,height,planted",
        20,
        row -> row + "," + (21 - row) + ",2026-01-" + (10 + row));
    write("songs.csv", "id,plays", 20, row -> row + "," + row);

    DraftText draft = draft("trees.csv", "songs.csv");

    assertThat(text(draft)).doesNotContain("join").contains("# - {alias: songs");
    assertThat(draft.proposal().unrelated())
        .extracting(Proposal.ProposedSource::alias)
        .containsExactly("songs");
    host.write("draft.yaml", text(draft));
    Workspace workspace = host.workspace();
    assertThat(Validation.of(workspace.selected().get(0), workspace).isValid()).isTrue();
  }

  private void write(String name, String header, int rows, IntFunction<String> row)
      throws IOException {
    host.write(
        name,
        IntStream.rangeClosed(1, rows).mapToObj(row).collect(joining("\n", header + "\n", "\n")));
  }

  private DraftText draft(String... names) throws IOException {
    return Drafter.draft(host.workspace(), List.of(names), null);
  }

  private static String text(DraftText draft) {
    return String.join("\n", draft.lines());
  }
}
