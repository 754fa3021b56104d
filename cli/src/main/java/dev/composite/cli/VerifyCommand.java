package dev.composite.cli;

import static java.util.Objects.requireNonNull;

import dev.composite.cli.output.VerifyText;
import dev.composite.cli.process.ExitStatus;
import dev.composite.config.workspace.DefinitionFile;
import dev.composite.host.check.TargetAudit;
import dev.composite.host.failure.Refusal;
import dev.composite.host.reply.VerifyReply;
import dev.composite.store.Store;
import java.io.IOException;
import java.util.ArrayList;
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
    invocation.requireValid();

    List<VerifyReply> replies = new ArrayList<>();
    String nothing = "Nothing has been built here yet. Build it first.";
    try (Store store =
        invocation.home().openStoreIfAny().orElseThrow(() -> Refusal.failed(nothing))) {
      for (DefinitionFile file : invocation.workspace().selected()) {
        VerifyReply reply =
            new TargetAudit(invocation.host(), store, requireNonNull(file.plan())).verify(mend);
        replies.add(reply);
        invocation.print(reply, () -> VerifyText.lines(reply));
      }
    }
    if (replies.stream().anyMatch(VerifyReply::hasFailed)) {
      return ExitStatus.FAILED;
    }
    return replies.stream().allMatch(VerifyReply::ok) ? ExitStatus.DONE : ExitStatus.DIFFERS;
  }
}
