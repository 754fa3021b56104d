package dev.composite.cli;

import dev.composite.cli.output.ActivityText;
import dev.composite.cli.output.RowTable;
import dev.composite.cli.output.Terminal;
import dev.composite.config.workspace.DefinitionFile;
import dev.composite.host.build.Builds;
import dev.composite.host.failure.Obstacles;
import dev.composite.host.reply.ActivityReply;
import dev.composite.host.workspace.Summary;
import dev.composite.store.Store;
import dev.composite.store.activity.Activity;
import dev.composite.store.rows.PublishedRows;
import dev.composite.store.rows.RowQuery;
import java.util.List;
import java.util.OptionalLong;

/** Shows how each composite of a build has come out. */
final class BuildOutput implements Builds.BuildListener {
  private static final int FIRST_ROWS = 10;

  private final Invocation invocation;
  private final Terminal terminal;
  private final Store store;
  private boolean hasShownAny;

  private BuildOutput(Invocation invocation, Store store) {
    this.invocation = invocation;
    this.store = store;
    terminal = invocation.terminal();
  }

  static Builds builds(Invocation invocation, Store store) {
    return new Builds(
        invocation.host(), store, invocation.workspace(), new BuildOutput(invocation, store));
  }

  @Override
  public void selected(DefinitionFile file, Activity activity) {
    String id = file.id().orElseThrow();
    if (invocation.json()) {
      terminal.printJson(ActivityReply.of(id, activity, invocation.workspace()));
    } else {
      if (hasShownAny) {
        terminal.print("");
      }
      terminal.print(ActivityText.headline(id, activity));
      if (activity.rows() > 0) {
        terminal.print("");
        firstRows(id, new Summary(id, file, activity).usualOrder()).forEach(terminal::print);
      }
      ActivityText.entries(activity).forEach(terminal::print);
    }
    terminal.flush();
    hasShownAny = true;
  }

  @Override
  public void dependency(String id, Activity activity) {
    terminal.say(ActivityText.headline(id, activity));
    Obstacles.of(activity).forEach(terminal::say);
  }

  private List<String> firstRows(String id, List<String> order) {
    return PublishedRows.read(
        store,
        id,
        RowQuery.ALL.orElseBy(order),
        (columns, count, rows) ->
            RowTable.lines(
                columns,
                rows.map(PublishedRows.PublishedRow::values),
                FIRST_ROWS,
                OptionalLong.of(count)));
  }
}
