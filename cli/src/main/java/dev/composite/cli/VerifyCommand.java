package dev.composite.cli;

import static java.util.Objects.requireNonNull;

import dev.composite.cli.output.VerifyText;
import dev.composite.cli.process.CommandFailure;
import dev.composite.cli.process.ExitStatus;
import dev.composite.config.plan.Plan;
import dev.composite.config.plan.Target;
import dev.composite.config.workspace.DefinitionFile;
import dev.composite.host.local.Home;
import dev.composite.host.local.TableLocks;
import dev.composite.job.deliver.TargetReport;
import dev.composite.job.deliver.TargetReport.State;
import dev.composite.job.deliver.Verifier;
import dev.composite.store.Store;
import dev.composite.store.access.Lease;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "verify", description = "Compares every value in each target with the table.")
final class VerifyCommand extends WorkspaceCommand {
  private static final Duration GLANCE = Duration.ofMillis(200);

  @Option(
      names = "--mend",
      description = "Write the rows that differ, and all to a target that cannot be read back.")
  private boolean mend;

  @Override
  boolean changesTheStore() {
    return mend;
  }

  @Override
  int run(Invocation invocation) throws IOException, InterruptedException {
    if (!invocation.checkDefinitions()) {
      return ExitStatus.BAD_USAGE;
    }
    Home home = invocation.home();
    int status = ExitStatus.DONE;
    try (Store store =
        home.openStoreIfAny()
            .orElseThrow(
                () -> CommandFailure.failed("Nothing has been built here yet. Build it first."))) {
      for (DefinitionFile file : invocation.workspace().selected()) {
        Plan plan = requireNonNull(file.plan());
        List<TargetReport> reports =
            verify(new Verifier(plan, store, () -> Store.open(home.store())), invocation);
        int own =
            reports.stream()
                .mapToInt(VerifyCommand::exitStatus)
                .reduce(ExitStatus.DONE, ExitStatus::worse);
        if (invocation.json()) {
          invocation
              .terminal()
              .printJson(VerifyText.json(plan.id(), own == ExitStatus.DONE, reports));
        } else {
          VerifyText.lines(plan.id(), reports).forEach(invocation.terminal()::print);
        }
        invocation.terminal().flush();
        status = ExitStatus.worse(status, own);
      }
    }
    return status;
  }

  private List<TargetReport> verify(Verifier verifier, Invocation invocation)
      throws IOException, InterruptedException {
    List<Target> targets =
        verifier.plan().targets().stream().filter(target -> !target.carriesActivity()).toList();
    List<TargetReport> found =
        targets.stream()
            .map(target -> verifier.verify(target, hasJob(verifier, invocation)))
            .toList();
    List<TargetReport> reports = new ArrayList<>(found);
    for (int index = 0; mend && index < targets.size(); index++) {
      TargetReport report = found.get(index);
      if (report.state() == State.DIFFERS || report.state() == State.UNREADABLE) {
        Optional<String> obstacle = verifier.obstacleToMending(found);
        reports.set(
            index,
            obstacle.isPresent()
                ? report.as(State.FAILED, obstacle.get())
                : mend(targets.get(index), report, verifier, invocation));
      }
    }
    return reports;
  }

  private static TargetReport mend(
      Target target, TargetReport found, Verifier verifier, Invocation invocation)
      throws IOException, InterruptedException {
    verifier.requestMend(target);
    awaitMend(target, verifier, invocation);
    if (!verifier.isMended(target)) {
      return found.as(
          State.FAILED,
          "It cannot be written now, and a job mends it once it can. `composite activity` says"
              + " why.");
    }
    if (found.state() == State.UNREADABLE) {
      return found.as(State.SENT_AGAIN, "");
    }
    TargetReport after = verifier.verify(target, hasJob(verifier, invocation));
    return switch (after.state()) {
      case EQUAL -> found.as(State.MENDED, "");
      case DIFFERS ->
          after.as(State.DIFFERS, "It was written again, so something else changes these rows.");
      default -> after;
    };
  }

  /** Only one process may write a target, so beside a job the mending is left to that. */
  private static void awaitMend(Target target, Verifier verifier, Invocation invocation)
      throws IOException, InterruptedException {
    while (hasJob(verifier, invocation)) {
      if (verifier.isMended(target) || verifier.isBroken(target)) {
        return;
      }
      if (invocation.stop().await(GLANCE)) {
        throw new CommandFailure(
            "Stopped waiting. The job goes on to mend it.", ExitStatus.INTERRUPTED);
      }
    }
    try (TableLocks.Held lock =
        invocation.home().locks().acquire(verifier.plan().id(), Lease.Purpose.BUILD)) {
      verifier.mendHere(target);
    }
  }

  private static boolean hasJob(Verifier verifier, Invocation invocation) {
    return invocation.home().locks().isHeld(verifier.plan().id());
  }

  private static int exitStatus(TargetReport report) {
    return switch (report.state()) {
      case FAILED -> ExitStatus.FAILED;
      case DIFFERS -> ExitStatus.DIFFERS;
      case EQUAL, MENDED, UNREADABLE, SENT_AGAIN -> ExitStatus.DONE;
    };
  }
}
