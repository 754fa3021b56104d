package dev.composite.job;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.composite.config.plan.Plan;
import dev.composite.config.table.ActivityCode;
import dev.composite.config.table.MatchSide;
import dev.composite.config.workspace.Workspace;
import dev.composite.operators.join.MatchSides;
import dev.composite.spi.Connectors;
import dev.composite.store.activity.Activity;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What an entry says of a join, for every plan, without running it. */
class JoinSentencesTest {
  private static final String PAIR = "{fields: [o.customer, c.id]}";

  @TempDir private Path folder;

  @ParameterizedTest
  @CsvSource({"inner, false, false", "left, true, false", "right, false, true", "full, true, true"})
  void eachSideSaysWhetherItsPartnersRowsAreKept(
      String type, boolean keepsOrders, boolean keepsCustomers) throws IOException {
    Plan plan = plan("o c", type, PAIR);
    String kept =
        " join keeps the rows of `%s` that have such a key, with the columns from `%s` empty.";
    String leftOut = " join leaves out the rows of `%s` that have such a key.";
    assertThat(message(plan, ActivityCode.UNMATCHED_KEYS, "c"))
        .isEqualTo(
            "`c.id` lacks 2 keys of `o.customer`. The "
                + type
                + (keepsOrders ? kept.formatted("o", "c") : leftOut.formatted("o")));
    assertThat(message(plan, ActivityCode.UNMATCHED_KEYS, "o"))
        .isEqualTo(
            "`o.customer` lacks 2 keys of `c.id`. The "
                + type
                + (keepsCustomers ? kept.formatted("c", "o") : leftOut.formatted("c")));
    assertThat(message(plan, ActivityCode.EMPTY_KEYS, "o"))
        .contains(
            "Where that key is `o.customer`, the "
                + type
                + " join "
                + (keepsOrders ? "keeps the row" : "leaves the row out"));
  }

  @Test
  void aLaterInnerJoinDropsWhatALeftJoinHasPadded() throws IOException {
    Plan plan = plan("o c r:inner", "left", PAIR + ", {fields: [c.region, r.id]}");
    assertThat(message(plan, ActivityCode.UNMATCHED_KEYS, "c"))
        .contains(
            "keys of `o.customer` that `c.id` lacks. The join leaves out the rows of `o`",
            "keys of `r.id` that `c.region` lacks. The inner join leaves out the rows of `r`");
  }

  @Test
  void sourcesThatShareAKeyMayHaveDifferentFates() throws IOException {
    assertThat(
            message(
                plan("p i h", "left", "{fields: [p.code, i.project, h.project]}"),
                ActivityCode.UNMATCHED_KEYS,
                "i"))
        .isEqualTo(
            "`i.project` lacks 2 keys of `p.code` or `h.project`. The left join keeps the rows of"
                + " `p` that have such a key, with the columns from `i` empty. It does the same for"
                + " those of `h`, if no other source lacks the key.");
  }

  /** A source is its alias, and perhaps a colon and its own join. */
  private Plan plan(String sources, String type, String match) throws IOException {
    String listed =
        Arrays.stream(sources.split(" "))
            .map(source -> "{file: f.csv, alias: " + source.replace(":", ", join: ") + "}")
            .collect(joining(", "));
    String yaml =
        "id: t\nsources: [%s]\njoin: {type: %s, match: [%s]}\ncolumns: all"
            .formatted(listed, type, match);
    return Workspace.load(Files.writeString(folder.resolve("t.yaml"), yaml), Connectors.installed())
        .selected()
        .get(0)
        .plan();
  }

  private static String message(Plan plan, ActivityCode code, String source) {
    List<MatchSide> sides =
        MatchSides.of(plan).stream().filter(side -> side.source().equals(source)).toList();
    return new Activity.Entry(new Activity.Topic(code, source, ""), 2, List.of(), sides).message();
  }
}
