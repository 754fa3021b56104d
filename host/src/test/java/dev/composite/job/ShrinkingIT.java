package dev.composite.job;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.composite.config.table.Status;
import dev.composite.operators.runtime.Tuning;
import dev.composite.store.activity.Activity;
import dev.composite.store.reviews.BreachSentences;
import dev.composite.store.reviews.Review;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The shrinking check, and how far a decision reaches. */
class ShrinkingIT {
  private static final String COPY =
      "sources: [{alias: s, file: s.csv, key: [id], every: 30ms}]\nkey: [id]\ncolumns: all\n";
  private static final String TOTAL =
      """
      sources: [{alias: s, file: s.csv, key: [id], where: 's.v = "x"'}]
      total: true
      columns: [{name: rows, rollup: count, from: s}]
      """;
  private static final String PAIRS =
      """
      sources: [{alias: a, file: a.csv, key: [id]}, {alias: b, file: b.csv, key: [id]}]
      join: {type: inner, match: [{fields: [a.v, b.v]}]}
      columns: [{name: a, from: a.id}, {name: b, from: b.id}]
      """;

  @TempDir private Path folder;
  private TestTable table;

  @BeforeEach
  void open() {
    table = new TestTable(folder).tuned(Tuning.DEFAULT, 1);
  }

  @AfterEach
  void close() throws ExecutionException {
    table.close();
  }

  @Test
  void aRunningJobHoldsAnExportThatHasOnlyItsHeader() throws Exception {
    table.define(COPY);
    table.write("s.csv", rows(0, 30));
    try (Probe probe = new Probe()) {
      table.run(probe);
      await(Status.UP_TO_DATE, 30);

      table.write("s.csv", rows(0, 0));
      table.await(
          "it is ruled on",
          () -> table.activity().rows() == 0 || table.activity().status().isHeld());
      assertThat(why(table.activity()))
          .containsExactly(
              "30 of 30 published rows would be removed.",
              "The source `s` has shrunk from 30 rows to 0.",
              "The table would shrink from 30 rows to 0.");

      table.write("s.csv", rows(100, 125));
      await(Status.UP_TO_DATE, 25);
      table.write("s.csv", rows(100, 101));
      await(Status.PENDING_REMOVAL_REVIEW, 25);
      table.decide(Review.Ruling.APPROVED);
      await(Status.UP_TO_DATE, 1);
      table.stop();
    }
  }

  @Test
  void aSourceIsCountedBeforeItsWhereEvenIfNoRowWouldGo() throws Exception {
    table.define(TOTAL);
    build(rows(0, 100));
    assertThat(build(rows(0, 100, id -> id < 10 ? "x" : "y")).status())
        .isEqualTo(Status.UP_TO_DATE);

    Activity held = build(rows(0, 4));
    assertThat(why(held)).containsExactly("The source `s` has shrunk from 100 rows to 4.");
    assertThat(held.openReview().orElseThrow().samples()).hasSize(1);
  }

  @Test
  void changesThatLeaveTheWhereAreStillCounted() throws Exception {
    table.define(TOTAL.replace("key: [id]", "key: [id], read: changes"));
    build(rows(0, 100));
    Activity built = build(rows(0, 90, id -> "y"));
    assertThat(built.status()).isEqualTo(Status.UP_TO_DATE);
    assertThat(built.sources()).containsExactly(new Activity.SourceCount("s", 100, 90));
  }

  @Test
  void aChangedDefinitionIsCheckedOnlyWhileAnotherCompositeReadsIt() throws Exception {
    table.define(COPY);
    build(rows(0, 100, id -> id < 10 ? "x" : "y"));
    table.write(
        "reader.yaml", "id: reader\nsources: [{alias: t, composite: subject}]\ncolumns: all\n");
    String narrowed = COPY + "where: 's.v = \"x\"'\n";
    table.define(narrowed);
    assertThat(why(table.build())).contains("The table would shrink from 100 rows to 10.");

    table.delete("reader.yaml");
    table.define(narrowed);
    assertThat(table.build().rows()).isEqualTo(10);
  }

  @Test
  void aRejectedReviewFollowsTheData() throws Exception {
    table.define(COPY + "gate: {removalHaltThreshold: 0.5}\n");
    build(rows(0, 100));
    build(rows(0, 19));
    table.decide(Review.Ruling.REJECTED);
    assertThat(why(build(rows(0, 17)))).contains("The table would shrink from 100 rows to 17.");

    Activity emptied = build(rows(0, 0));
    assertThat(emptied.status()).isEqualTo(Status.REJECTED);
    assertThat(why(emptied)).contains("The table would shrink from 100 rows to 0.");
    assertThat(emptied.reviews())
        .extracting(Review::state)
        .containsExactly("REJECTED", "SUPERSEDED");
  }

  @Test
  void anApprovalCoversNeitherOtherRowsNorTheLastAndRecordsWhatWent() throws Exception {
    table.define(COPY + "gate: {removalHaltThreshold: 0.5}\n");
    build(rows(0, 100));
    build(rows(0, 19));
    table.decide(Review.Ruling.APPROVED);
    assertThat(build(rows(0, 0)).status()).isEqualTo(Status.PENDING_REMOVAL_REVIEW);

    build(rows(0, 40));
    table.decide(Review.Ruling.APPROVED);
    assertThat(build(rows(60, 100)).status()).isEqualTo(Status.PENDING_REMOVAL_REVIEW);

    table.decide(Review.Ruling.APPROVED);
    Activity released = build(rows(65, 100));
    assertThat(released.rows()).isEqualTo(35);
    assertThat(released.reviews().get(0).state()).isEqualTo("RELEASED");
    assertThat(BreachSentences.explain(released.reviews().get(0).breach()).get(0))
        .startsWith("65 of 100");
  }

  @Test
  void anApprovedRatioDoesNotCoverAnotherKey() throws Exception {
    table.define(PAIRS);
    buildPairs(id -> "x");
    table.decide(Review.Ruling.APPROVED);
    assertThat(buildPairs(id -> "y").status()).isEqualTo(Status.PENDING_FANOUT_REVIEW);

    table.decide(Review.Ruling.APPROVED);
    assertThat(buildPairs(id -> "k" + id).reviews())
        .extracting(Review::state)
        .containsExactly("MENDED", "SUPERSEDED");
  }

  @Test
  void anApprovedBurstDoesNotCoverAnotherKey() throws Exception {
    table.define(PAIRS + "gate: {fanoutBurstRows: 100}\n");
    table.write("a.csv", rows(0, 400, id -> id < 200 ? "x" : "y"));
    table.write("b.csv", "id,v\n1,x\n2,y\n");
    table.build();
    table.write("b.csv", "id,v\n1,x\n2,y\n3,x\n");
    table.build();
    table.decide(Review.Ruling.APPROVED);

    table.write("b.csv", "id,v\n1,x\n2,y\n3,y\n");
    assertThat(table.build().status()).isEqualTo(Status.PENDING_FANOUT_REVIEW);
  }

  private Activity build(String content) throws Exception {
    table.write("s.csv", content);
    return table.build();
  }

  private Activity buildPairs(IntFunction<String> key) throws Exception {
    table.write("a.csv", rows(0, 8, key));
    table.write("b.csv", rows(0, 8, key));
    return table.build();
  }

  private void await(Status status, long rows) throws Exception {
    table.await(
        "it is " + status,
        () -> table.activity().status() == status && table.activity().rows() == rows);
  }

  private static List<String> why(Activity activity) {
    return activity
        .openReview()
        .map(Review::breach)
        .map(BreachSentences::explain)
        .orElse(List.of());
  }

  private static String rows(int from, int to) {
    return rows(from, to, id -> "x");
  }

  private static String rows(int from, int to, IntFunction<String> value) {
    return IntStream.range(from, to)
        .mapToObj(id -> id + "," + value.apply(id) + "\n")
        .collect(joining("", "id,v\n", ""));
  }
}
