package dev.composite.cli;

import static java.util.Objects.requireNonNullElse;

import dev.composite.cli.output.RowTable;
import dev.composite.cli.output.Terminal;
import dev.composite.cli.process.ExitStatus;
import dev.composite.config.plan.Plan;
import dev.composite.config.value.Value;
import dev.composite.config.value.ValueException;
import dev.composite.host.failure.Refusal;
import dev.composite.host.reply.RowExport;
import dev.composite.store.Store;
import dev.composite.store.rows.PublishedRows;
import dev.composite.store.rows.PublishedRows.PublishedRow;
import dev.composite.store.rows.PublishedRows.TableReader;
import dev.composite.store.rows.RowQuery;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "rows", description = "Prints the published rows, in the order of their keys.")
final class RowsCommand extends WorkspaceCommand {
  private static final int TABLE_ROWS = 50;

  enum OutputFormat {
    TABLE,
    CSV,
    JSONL
  }

  @Option(
      names = "--format",
      paramLabel = "table|csv|jsonl",
      description = "Default: table, which shows the first 50 rows. The others give all.")
  private OutputFormat format = OutputFormat.TABLE;

  @Option(
      names = "--search",
      paramLabel = "TEXT",
      description = "Only rows with this text in a cell, in any letter case.")
  private String search = "";

  @Option(
      names = "--where",
      paramLabel = "COLUMN=VALUE",
      description =
          "Only rows that meet this. It also takes <, <=, >, >= and !=, and may be repeated.")
  private List<String> where = new ArrayList<>();

  @Option(
      names = "--sort",
      paramLabel = "COLUMN[:desc]",
      description = "Order by this column. It may be repeated.")
  private List<String> sort = new ArrayList<>();

  @Option(names = "--limit", paramLabel = "N", description = "At most this many rows.")
  private @Nullable Long limit;

  @Option(
      names = "--raw",
      description = "In CSV, leave text that a spreadsheet would run as it is.")
  private boolean raw;

  @Option(
      names = "--bookkeeping",
      description = "Add each row's _key, and the _version and _sources of its last change.")
  private boolean bookkeeping;

  @Override
  int run(Invocation invocation) {
    if (limit != null && limit < 0) {
      throw Refusal.badInput("--limit cannot be negative.");
    }
    if (invocation.json() && format != OutputFormat.TABLE) {
      throw Refusal.badInput("--json and --format ask for different output. Keep one.");
    }
    Optional<Store> existing = invocation.home().openStoreIfAny();
    try (Store store = existing.orElse(null)) {
      List<String> ids = invocation.ids(existing);
      if (ids.size() > 1 && format != OutputFormat.TABLE) {
        throw Refusal.badInput(
            "This workspace has " + ids.size() + " composites. Name the definition file of one.");
      }
      for (String id : ids) {
        TableReader<Boolean> printer =
            (columns, count, rows) -> print(invocation, id, columns, count, rows);
        if (ids.size() > 1 && !invocation.json()) {
          invocation.terminal().print("== " + id);
        }
        if (!(store == null
            ? printer.read(List.of(), 0, Stream.empty())
            : read(invocation, store, id, printer))) {
          String mend =
              "`composite build` makes it, and `composite activity` says what is in the way.";
          invocation.terminal().say("Nothing of " + id + " is published yet. " + mend);
        }
      }
    }
    return ExitStatus.DONE;
  }

  private RowQuery query() {
    return new RowQuery(search, where, sort, "");
  }

  private boolean read(
      Invocation invocation, Store store, String id, TableReader<Boolean> printer) {
    try {
      boolean isForPeople = format == OutputFormat.TABLE && !invocation.json();
      Optional<Plan> plan = isForPeople ? invocation.workspace().planOf(id) : Optional.empty();
      List<String> order = plan.map(Plan::identifyingColumns).orElse(List.of());
      return PublishedRows.readByColumns(store, id, query(), order, printer);
    } catch (ValueException misfit) {
      throw Refusal.badInput(misfit.reason());
    }
  }

  /** Returns whether the table has been published. */
  private boolean print(
      Invocation invocation,
      String id,
      List<String> ownColumns,
      long count,
      Stream<PublishedRow> all) {
    Terminal terminal = invocation.terminal();
    List<String> columns =
        bookkeeping
            ? Stream.concat(ownColumns.stream(), Stream.of("_key", "_version", "_sources")).toList()
            : ownColumns;

    Stream<List<Value>> rows = all.map(this::cells);
    long most = requireNonNullElse(limit, Long.MAX_VALUE);
    if (invocation.json()) {
      RowExport.writeJson(id, columns, rows.limit(most), terminal.data());
    } else if (!ownColumns.isEmpty()) {
      switch (format) {
        case TABLE ->
            RowTable.lines(
                    columns,
                    rows,
                    requireNonNullElse(limit, (long) TABLE_ROWS),
                    query().leavesRowsOut() ? OptionalLong.empty() : OptionalLong.of(count))
                .forEach(terminal::print);
        case CSV -> RowExport.writeCsv(columns, rows.limit(most), raw, terminal.data());
        case JSONL -> RowExport.writeJsonLines(columns, rows.limit(most), terminal.data());
      }
    }
    return !ownColumns.isEmpty();
  }

  private List<Value> cells(PublishedRow row) {
    if (!bookkeeping) {
      return row.values();
    }
    Stream<Value> extra =
        Stream.of(
            Value.of(row.key()),
            Value.of(row.version()),
            Value.of(String.join(",", row.contributingSources())));
    return Stream.concat(row.values().stream(), extra).toList();
  }
}
