package dev.composite.cli;

import dev.composite.cli.process.ExitStatus;
import dev.composite.host.workspace.Deletion;
import dev.composite.store.Store;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;

@Command(
    name = "delete",
    description = "Removes all that is stored for a composite. Its definition and sources stay.")
final class DeleteCommand extends WorkspaceCommand {
  private record Deleted(String id, boolean deleted) {}

  @Override
  boolean changesTheStore() {
    return true;
  }

  @Override
  int run(Invocation invocation) throws IOException, InterruptedException {
    Optional<Store> existing = invocation.home().openStoreIfAny();
    try (Store store = existing.orElse(null)) {
      List<String> ids = invocation.ids(existing);
      Deletion deletion = new Deletion(invocation.host());
      deletion.requireUnused(invocation.workspace(), ids, existing);
      for (String id : ids) {
        boolean deleted = store != null && deletion.delete(id, store);
        String outcome = deleted ? "Deleted all that was" : "Nothing is";
        invocation.print(
            new Deleted(id, deleted), () -> List.of(outcome + " stored for " + id + "."));
      }
    }
    return ExitStatus.DONE;
  }
}
