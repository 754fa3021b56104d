package dev.composite.host.check;

import dev.composite.config.plan.Plan;
import dev.composite.config.plan.Target;
import dev.composite.host.Host;
import dev.composite.host.local.TableLocks;
import dev.composite.host.reply.VerifyReply;
import dev.composite.job.deliver.TargetReport;
import dev.composite.job.deliver.TargetReport.State;
import dev.composite.job.deliver.Verifier;
import dev.composite.store.Store;
import dev.composite.store.access.Lease;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Compares a composite's targets with its table, and has those mended that differ. */
public final class TargetAudit {
  private final Host host;
  private final Verifier verifier;

  public TargetAudit(Host host, Store store, Plan plan) {
    this.host = host;
    verifier = new Verifier(plan, store, host::openStore);
  }

  public VerifyReply verify(boolean mend) throws IOException, InterruptedException {
    List<Target> targets =
        verifier.plan().targets().stream().filter(target -> !target.carriesActivity()).toList();
    List<TargetReport> found =
        targets.stream().map(target -> verifier.verify(target, hasJob())).toList();
    List<TargetReport> reports = new ArrayList<>(found);
    for (int index = 0; mend && index < targets.size(); index++) {
      TargetReport report = found.get(index);
      if (report.state() == State.DIFFERS || report.state() == State.UNREADABLE) {
        Optional<String> obstacle = verifier.obstacleToMending(found);
        reports.set(
            index,
            obstacle.isPresent()
                ? report.as(State.FAILED, obstacle.get())
                : mend(targets.get(index), report));
      }
    }
    return VerifyReply.of(verifier.plan().id(), reports);
  }

  private TargetReport mend(Target target, TargetReport found)
      throws IOException, InterruptedException {
    verifier.requestMend(target);
    awaitMend(target);
    if (!verifier.isMended(target)) {
      return found.as(
          State.FAILED,
          "It cannot be written now, and a job mends it once it can. `composite activity` says"
              + " why.");
    }
    if (found.state() == State.UNREADABLE) {
      return found.as(State.SENT_AGAIN, "");
    }
    TargetReport after = verifier.verify(target, hasJob());
    return switch (after.state()) {
      case EQUAL -> found.as(State.MENDED, "");
      case DIFFERS ->
          after.as(State.DIFFERS, "It was written again, so something else changes these rows.");
      default -> after;
    };
  }

  /** Only one process may write a target, so beside a job the mending is left to that. */
  private void awaitMend(Target target) throws IOException, InterruptedException {
    while (hasJob()) {
      if (verifier.isMended(target) || verifier.isBroken(target)) {
        return;
      }
      host.pause("Stopped waiting. The job goes on to mend it.");
    }
    try (TableLocks.HeldLocks lock =
        host.home().locks().acquire(verifier.plan().id(), Lease.LeaseUse.BUILD)) {
      verifier.mendHere(target);
    }
  }

  private boolean hasJob() {
    return host.home().locks().isHeld(verifier.plan().id());
  }
}
