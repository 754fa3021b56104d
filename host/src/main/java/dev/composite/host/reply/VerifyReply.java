package dev.composite.host.reply;

import dev.composite.job.deliver.Difference;
import dev.composite.job.deliver.TargetReport;
import java.util.List;
import java.util.Set;

/** How each of a composite's targets compares with its table. */
public record VerifyReply(String id, boolean ok, List<Verified> targets) {
  public record Verified(
      String target,
      TargetReport.State state,
      long missing,
      long extra,
      long changed,
      long onTheirWay,
      long refused,
      List<Mismatch> samples,
      String message) {
    public boolean hasFailed() {
      return state == TargetReport.State.FAILED;
    }
  }

  public record Mismatch(String key, Difference.DifferenceKind kind, List<String> columns) {}

  public static VerifyReply of(String id, List<TargetReport> reports) {
    boolean ok =
        reports.stream()
            .map(TargetReport::state)
            .noneMatch(Set.of(TargetReport.State.FAILED, TargetReport.State.DIFFERS)::contains);
    return new VerifyReply(id, ok, reports.stream().map(VerifyReply::verified).toList());
  }

  private static Verified verified(TargetReport report) {
    TargetReport.DifferenceCounts counts = report.counts();
    return new Verified(
        report.target(),
        report.state(),
        counts.missing(),
        counts.extra(),
        counts.changed(),
        counts.onTheirWay(),
        counts.refused(),
        counts.samples().stream()
            .map(one -> new Mismatch(one.key(), one.kind(), one.columns()))
            .toList(),
        report.message());
  }
}
