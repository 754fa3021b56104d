package dev.composite.host.check;

import static org.assertj.core.api.Assertions.assertThat;

import dev.composite.config.workspace.Workspace;
import dev.composite.host.TestHost;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DefinitionTestsIT {
  @TempDir private Path folder;

  @Test
  void itSaysWhatDiffersCellByCell() throws Exception {
    TestHost host = TestHost.withJobs(folder);
    host.write(
        "t.yaml",
        """
        id: t
        sources: [{alias: s, file: absent.csv}]
        key: [k]
        columns: [{name: k, from: s.k}, {name: total, rollup: sum, from: s.v}]
        tests:
          - name: wrong
            given: {s: "k,v\\na,1\\na,2\\nb,x\\nc,4"}
            expect: {rows: [{k: a, total: 4}, {k: b}, {k: z, total: 9}], errors: [], notes: [EMPTY_KEYS]}
          - name: rows that fit several
            given: {s: [{k: a, v: 1}, {k: b, v: 1}]}
            expect: {rows: [{total: 1.0}, {k: a}]}
          - name: no rows
            expect: {rows: []}
          - name: a misspelt column
            expect: {rows: "totl\\n1"}
        """);

    DefinitionTests.TestReport report;
    try (host) {
      Workspace workspace = host.workspace();
      report = new DefinitionTests(host.host(), workspace, workspace.selected().get(0)).run();
    }

    assertThat(report.passed()).isFalse();
    assertThat(report.tests())
        .extracting(DefinitionTests.TestResult::passed)
        .containsExactly(false, true, true, false);
    assertThat(report.tests().toString())
        .contains(
            "In row 1 (\"a\"), `total` should be 4, and is 3.",
            "Row 3 is missing: k \"z\", total 9.",
            "This row is not expected: k \"c\", total 4.",
            "The note EMPTY_KEYS is missing.",
            "The error EXPRESSION_ERROR is not expected",
            "Did you mean `total`?");
  }
}
