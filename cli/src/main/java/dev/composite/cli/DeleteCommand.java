package dev.composite.cli;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.composite.cli.process.CommandFailure;
import dev.composite.cli.process.ExitStatus;
import dev.composite.config.workspace.Workspace;
import dev.composite.host.local.Home;
import dev.composite.host.local.TableLocks;
import dev.composite.job.log.LogRelease;
import dev.composite.store.DeletionCheck;
import dev.composite.store.Store;
import dev.composite.store.StoredComposite;
import dev.composite.store.access.Lease;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import picocli.CommandLine.Command;

@Command(
    name = "delete",
    description = "Removes all that is stored for a composite. Its definition and sources stay.")
final class DeleteCommand extends WorkspaceCommand {
  @Override
  boolean changesTheStore() {
    return true;
  }

  @Override
  int run(Invocation invocation) throws IOException, InterruptedException {
    Optional<Store> existing = invocation.home().openStoreIfAny();
    try (Store store = existing.orElse(null)) {
      List<String> ids = invocation.ids(existing);
      refuseIfInUse(ids, existing, invocation);
      for (String id : ids) {
        boolean deleted = store != null && delete(id, store, invocation);
        if (invocation.json()) {
          invocation
              .terminal()
              .printJson(
                  JsonNodeFactory.instance.objectNode().put("id", id).put("deleted", deleted));
        } else {
          String outcome = deleted ? "Deleted all that was" : "Nothing is";
          invocation.terminal().print(outcome + " stored for " + id + ".");
        }
      }
    }
    return ExitStatus.DONE;
  }

  private static void refuseIfInUse(List<String> ids, Optional<Store> store, Invocation invocation)
      throws IOException {
    Workspace workspace = invocation.workspace();
    TableLocks locks = invocation.home().locks();
    Map<String, StoredComposite> stored = store.map(open -> open.catalog().all()).orElse(Map.of());
    DeletionCheck check = new DeletionCheck(workspace, workspace.selected(), stored, locks::isHeld);
    for (String id : ids) {
      locks.refuseIfHeld(id);
      Optional<String> refusal = check.refusal(id);
      if (refusal.isPresent()) {
        throw CommandFailure.failed(refusal.get());
      }
    }
  }

  static boolean delete(String id, Store store, Invocation invocation)
      throws IOException, InterruptedException {
    Home home = invocation.home();
    try (TableLocks.Held lock = home.locks().acquire(id, Lease.Purpose.BUILD)) {
      new LogRelease(store, id, home.workspace(), home.connectors())
          .allBut(Set.of())
          .forEach(invocation.terminal()::say);
      home.checkpoints(id).deleteAll();
      return store.catalog().delete(id);
    }
  }
}
