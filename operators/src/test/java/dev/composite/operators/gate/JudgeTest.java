package dev.composite.operators.gate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.composite.config.gate.Precedent;
import dev.composite.config.plan.Plan;
import dev.composite.config.table.Finding;
import dev.composite.config.table.Status;
import dev.composite.config.value.Schema;
import dev.composite.config.workspace.Workspace;
import dev.composite.operators.flow.SourceEvent;
import dev.composite.operators.flow.Tally;
import dev.composite.operators.gate.Verdict.Ruling;
import dev.composite.packed.Packed;
import dev.composite.spi.Connectors;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JudgeTest {
  private static final String STRICT_UNION =
      "id: t\n"
          + "sources: [{alias: a, file: a.csv}, {alias: b, file: b.csv}]\n"
          + "union: {schema: strict}\n"
          + "columns: all\n";

  @TempDir private Path folder;

  private Judge judge;

  @BeforeEach
  void start() throws IOException {
    judge = new Judge(plan(STRICT_UNION), () -> Precedent.NONE);
  }

  @Test
  void holdsUntilEverySourceIsInAndWhileAReadIsHalfApplied() {
    load(0, "id");
    assertThat(complete(1).rows()).isEqualTo(Ruling.HOLD_FIRST);
    load(1, "ID ");
    assertThat(complete(2).rows()).isEqualTo(Ruling.RELEASE_FIRST);
    judge.hear(SourceEvent.Report.loading(1));
    Verdict verdict = complete(3);
    assertThat(List.of(verdict.rows(), verdict.findings())).containsOnly(Ruling.HOLD);
  }

  @Test
  void aMismatchHoldsRowsButNotFindings() {
    load(0, "id");
    load(1, "id", "extra");
    Verdict verdict = complete(1);
    assertThat(List.of(verdict.rows(), verdict.findings(), verdict.state().status()))
        .containsExactly(Ruling.HOLD_FIRST, Ruling.RELEASE_FIRST, Status.FAILED);
    assertThat(verdict.state().findings())
        .extracting(Finding::detail)
        .containsExactly("`a` lacks `extra`");
  }

  @Test
  void onlyTheLatestCutCanBeConfirmedAndOnlyOnce() {
    judge.rule(1);
    judge.rule(2);
    assertThat(judge.confirm(1)).isEmpty();
    assertThat(judge.confirm(2)).isPresent();
    assertThat(judge.confirm(2)).isEmpty();
  }

  @Test
  void aRestoreAnnouncesTheLastReleaseAndThenTheRestoredCut() throws IOException {
    load(0, "id");
    load(1, "id");
    complete(1);
    complete(2);
    judge.rule(3); // Its checkpoint is aborted.
    judge.hear(SourceEvent.Report.loading(0));
    judge.rule(4);

    List<Verdict> announced =
        new Judge(plan(STRICT_UNION), () -> Precedent.NONE).restore(judge.snapshot());
    assertThat(announced)
        .extracting(verdict -> verdict.cut() + " " + verdict.rows())
        .containsExactly("2 RELEASE", "4 HOLD");
    assertThat(announced).allMatch(Verdict::replayed);
  }

  @Test
  void afterARestoreNothingNewIsReleasedUntilTheSourcesHaveLookedAgain() throws IOException {
    load(0, "id");
    load(1, "id");
    judge.rule(1);
    Packed snapshot = judge.snapshot();
    start();
    judge.restore(snapshot);
    assertThat(complete(2).rows()).isEqualTo(Ruling.HOLD);
  }

  @Test
  void anAdoptedStateIsReleasedAsIfForTheFirstTime() throws IOException {
    load(0, "id");
    load(1, "id");
    judge.hear(new Tally.Delta(Tally.Sum.TABLE_ROWS, 0, 7));
    complete(1);
    Packed snapshot = judge.snapshot();
    start();
    judge.adopt(snapshot);
    load(0, "id");
    load(1, "id");
    Verdict verdict = complete(2);
    assertThat(verdict.rows()).isEqualTo(Ruling.RELEASE_FIRST);
    assertThat(verdict.state().counts().rows()).isEqualTo(7);
  }

  private void load(int source, String... fields) {
    judge.hear(
        new SourceEvent.Report(
            source,
            SourceEvent.Report.Part.WHOLE,
            true,
            Schema.untyped(List.of(fields)),
            "",
            false));
  }

  private Verdict complete(long cut) {
    judge.rule(cut);
    return judge.confirm(cut).orElseThrow();
  }

  private Plan plan(String yaml) throws IOException {
    return Workspace.load(Files.writeString(folder.resolve("t.yaml"), yaml), Connectors.installed())
        .selected()
        .get(0)
        .plan();
  }
}
