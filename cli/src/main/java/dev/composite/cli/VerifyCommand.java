package dev.composite.cli;

import static java.util.Objects.requireNonNull;

import dev.composite.cli.output.VerifyText;
import dev.composite.cli.process.ExitStatus;
import dev.composite.config.plan.Plan;
import dev.composite.config.workspace.DefinitionFile;
import dev.composite.host.check.TargetAudit;
import dev.composite.host.failure.Refusal;
import dev.composite.job.deliver.TargetReport;
import dev.composite.store.Store;
import java.io.IOException;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "verify", description = "Compares every value in each target with the table.")
final class VerifyCommand extends WorkspaceCommand {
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

    int status = ExitStatus.DONE;
    try (Store store =
        invocation
            .home()
            .openStoreIfAny()
            .orElseThrow(
                () -> Refusal.failed("Nothing has been built here yet. Build it first."))) {
      for (DefinitionFile file : invocation.workspace().selected()) {
        Plan plan = requireNonNull(file.plan());
        List<TargetReport> reports = new TargetAudit(invocation.host(), store, plan).verify(mend);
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

  private static int exitStatus(TargetReport report) {
    return switch (report.state()) {
      case FAILED -> ExitStatus.FAILED;
      case DIFFERS -> ExitStatus.DIFFERS;
      case EQUAL, MENDED, UNREADABLE, SENT_AGAIN -> ExitStatus.DONE;
    };
  }
}
