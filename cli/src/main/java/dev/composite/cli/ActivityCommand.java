package dev.composite.cli;

import dev.composite.cli.output.ActivityText;
import dev.composite.cli.process.ExitStatus;
import dev.composite.config.table.ActivityCode;
import dev.composite.config.workspace.Workspace;
import dev.composite.host.failure.Refusal;
import dev.composite.host.local.WorkspaceActivity;
import dev.composite.host.reply.ActivityReply;
import dev.composite.host.reply.EntriesReply;
import dev.composite.host.reply.EntryPage;
import dev.composite.store.Store;
import dev.composite.store.activity.Activity;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "activity",
    description = "Shows a table's status, notes, errors, schema events and history.")
final class ActivityCommand extends WorkspaceCommand {

  @Option(
      names = "--list",
      paramLabel = "CODE",
      description = "List all that the entries with this code have, 100 at a time.")
  private @Nullable ActivityCode list;

  @Option(
      names = "--page",
      paramLabel = "N",
      description = "With --list, the page to show. Default: 1.")
  private int page = 1;

  @Override
  int run(Invocation invocation) throws IOException {
    if (page < 1 || (page > 1 && list == null)) {
      throw Refusal.badInput("--page counts from 1, and goes with --list.");
    }
    Workspace workspace = invocation.workspace();
    try (Store store = invocation.home().openStoreIfAny().orElse(null)) {
      for (String id : invocation.ids(Optional.ofNullable(store))) {
        Activity activity =
            store == null
                ? Activity.NOT_BUILT
                : new WorkspaceActivity(invocation.home(), store, workspace).read(id);
        if (list == null) {
          invocation.printApart(
              ActivityReply.of(id, activity, workspace),
              () -> ActivityText.whole(id, activity, workspace));
        } else {
          List<EntryPage> pages = store == null ? List.of() : pages(store, id, activity);
          invocation.printApart(EntriesReply.of(id, pages), () -> lines(id, pages));
        }
      }
    }
    return ExitStatus.DONE;
  }

  private List<EntryPage> pages(Store store, String id, Activity activity) {
    return activity.entries().stream()
        .filter(entry -> entry.topic().code() == list)
        .map(entry -> EntryPage.read(store, id, entry, page))
        .toList();
  }

  private List<String> lines(String id, List<EntryPage> pages) {
    return pages.isEmpty()
        ? List.of(id + " has no " + list + ".")
        : pages.stream().flatMap(entry -> ActivityText.page(entry).stream()).toList();
  }
}
