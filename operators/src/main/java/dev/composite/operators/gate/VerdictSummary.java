package dev.composite.operators.gate;

import dev.composite.config.table.Status;
import java.util.List;

/**
 * What a verdict does with the rows and why, as far as a log may tell: a finding's subject and
 * detail, and a breach's keys, can hold a row's values.
 *
 * @param causes the code of each finding about the whole table, with its source
 */
record VerdictSummary(boolean releases, Status status, List<String> causes) {
  static VerdictSummary of(Verdict verdict) {
    return new VerdictSummary(
        verdict.releasesRows(),
        verdict.state().status(),
        verdict.state().findings().stream()
            .map(finding -> (finding.code().name() + " " + finding.source()).strip())
            .distinct()
            .toList());
  }

  String describe() {
    return (releases ? "releases" : "holds")
        + " the rows, with status "
        + status.name()
        + (causes.isEmpty() ? "" : " and " + String.join(", ", causes));
  }
}
