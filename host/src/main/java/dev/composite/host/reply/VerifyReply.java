package dev.composite.host.reply;

import dev.composite.job.deliver.TargetReport;
import java.util.List;
import java.util.Set;

/** How each of a composite's targets compares with its table. */
public record VerifyReply(String id, boolean ok, List<TargetReport> targets) {
  public static VerifyReply of(String id, List<TargetReport> reports) {
    boolean ok =
        reports.stream()
            .map(TargetReport::state)
            .noneMatch(Set.of(TargetReport.State.FAILED, TargetReport.State.DIFFERS)::contains);
    return new VerifyReply(id, ok, reports);
  }

  public boolean hasFailed() {
    return targets.stream().anyMatch(target -> target.state() == TargetReport.State.FAILED);
  }
}
