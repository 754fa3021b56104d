package dev.composite.connectors.jdbc;

import dev.composite.config.value.FieldNames;
import dev.composite.config.value.Limits;
import dev.composite.config.value.Suggestions;
import dev.composite.config.value.Texts;
import dev.composite.config.value.Value;
import dev.composite.config.value.ValueException;
import dev.composite.spi.ConnectorException;
import dev.composite.spi.TargetLayout;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Finds what would have a bound table refuse every row, before any is sent. It changes nothing. */
final class TableInspection {
  private final Database database;
  private final TableDialect dialect;
  private final BoundTable target;
  private final TargetLayout layout;
  private final ExistingTable table;
  private final ExistingTable events;
  private final List<String> problems = new ArrayList<>();

  /** Why each of the composite's columns that cannot be written cannot, by its index. */
  private final Map<Integer, String> unwritable = new HashMap<>();

  private final List<Integer> missing = new ArrayList<>();

  /** Throws a {@link ConnectorException} that lists every problem. */
  TableInspection(Database database, BoundTable target, TargetLayout layout) throws SQLException {
    this.database = database;
    this.target = target;
    this.layout = layout;
    dialect = TableDialect.of(database);
    checkTableName(target.name(), "table");
    checkTableName(target.events(), "events");
    refuseIfUnfit();
    table = new ExistingTable(database, target.name());
    events = new ExistingTable(database, target.events());
    checkWrittenColumns();
    checkAppColumns();
    checkEvents();
    refuseIfUnfit();
  }

  ExistingTable table() {
    return table;
  }

  TableSetup setup() {
    return new TableSetup(
        database, target, new TableShape(table, events, layout, unwritable), missing);
  }

  /** Whether the table is new or gains a column, so that the rows it has are not enough. */
  boolean addsColumns() {
    return !table.isBound() || !missing.isEmpty();
  }

  /** The table without the columns that its {@link #setup} would add. */
  TableShape asItStands() {
    Map<Integer, String> absent = new HashMap<>(unwritable);
    missing.forEach(index -> absent.put(index, "its column is missing"));
    return new TableShape(table, events, layout, absent);
  }

  List<String> missingNames() {
    return missing.stream().map(layout.names()::get).toList();
  }

  /** Throws if the user lacks a right. Returns what a job would set up first. */
  String checkWritable() throws SQLException {
    List<String> lacking = dialect.lackingGrants(target, table.exists());
    if (!lacking.isEmpty()) {
      throw ConnectorException.misconfigured(
          "The user of connection `%s` lacks a right. Have someone who may do so run: %s;"
              .formatted(target.connection().name(), String.join("; ", lacking)));
    }
    if (!table.exists()) {
      return "The job will create the table.";
    }
    return addsColumns()
        ? "The job will add columns to the table, which its user must be allowed to."
        : "";
  }

  private void checkTableName(String name, String property) {
    for (String part : dialect.nameParts(name)) {
      String mend = "; set `" + property + "` to another.";
      dialect
          .nameProblem(part)
          .ifPresent(problem -> problems.add("The name `" + part + "` " + problem + mend));
    }
  }

  /** A field that turns up in the data must not stop the rows that lack it. */
  private void checkWrittenColumns() {
    Set<String> taken = new HashSet<>(Bookkeeping.OF_A_ROW);
    for (int index = 0; index < layout.names().size(); index++) {
      String name = layout.names().get(index);
      Optional<TableColumn> existing = table.find(name);
      String column = "column `" + Texts.excerpt(name, Limits.MESSAGE_CHARACTERS / 2) + "` ";
      Optional<String> problem = problemOf(name, existing, taken).map(column::concat);
      if (problem.isPresent() && layout.isNamedByData() && table.isBound()) {
        unwritable.put(index, "its " + problem.get());
      } else if (problem.isPresent()) {
        problems.add("The " + problem.get() + ".");
      } else if (existing.isEmpty()) {
        missing.add(index);
      }
    }
  }

  private Optional<String> problemOf(
      String name, Optional<TableColumn> existing, Set<String> taken) {
    Optional<String> badName = dialect.nameProblem(name);
    if (badName.isPresent()) {
      return Optional.of(badName.get() + "; give it another name with `map`");
    }
    if (!taken.add(dialect.identityOf(existing.map(TableColumn::name).orElse(name)))) {
      return Optional.of("is the same to the database as another; give it another name with `map`");
    }
    if (existing.filter(TableColumn::generated).isPresent()) {
      return Optional.of("is generated by the database; leave it out of `map`");
    }
    boolean mayAdd =
        !table.exists()
            || table.hasOnlyOurRows()
            || (table.isBound() && target.mapping().columns().isEmpty());
    return existing.isPresent() || mayAdd
        ? Optional.empty()
        : Optional.of(
            "is not in the app's table; add it there, or say with `map` which columns to write. "
                + Suggestions.choose(name, table.names()).replaceFirst("[.?]$", ""));
  }

  private void checkAppColumns() {
    FieldNames written = new FieldNames(layout.names());
    target.matchOn().stream()
        .filter(name -> !written.has(name))
        .forEach(
            name ->
                problems.add(
                    "`matchOn` names `%s`, which the composite does not write. %s"
                        .formatted(name, Suggestions.choose(name, layout.names()))));
    if (!table.exists()) {
      return;
    }
    target.defaults().forEach(this::checkDefault);
    FieldNames filled =
        new FieldNames(
            Stream.of(
                    layout.names(),
                    target.defaults().keySet(),
                    List.of(Bookkeeping.KEY, Bookkeeping.VERSION, Bookkeeping.SOURCES))
                .flatMap(Collection::stream)
                .distinct()
                .toList());
    table.columns().stream()
        .filter(column -> column.required() && !column.generated() && !filled.has(column.name()))
        .forEach(
            column ->
                problems.add(
                    ("The column `%s` requires a value; give it one with `map` or `defaults`, or a"
                            + " default in the database.")
                        .formatted(column.name())));
  }

  private void checkDefault(String name, String text) {
    Optional<TableColumn> column = table.find(name).filter(found -> !found.generated());
    if (column.isEmpty()) {
      problems.add(
          "`defaults` names `%s`, which is no column that can be written. %s"
              .formatted(name, Suggestions.choose(name, table.names())));
      return;
    }
    try {
      dialect.parameter(Value.of(text), column.get(), layout.zone());
    } catch (ValueException misfit) {
      problems.add("The default of `" + name + "` does not fit it: " + misfit.reason() + ".");
    }
  }

  private void checkEvents() {
    FieldNames ours = new FieldNames(Bookkeeping.OF_AN_EVENT);
    boolean fits =
        ours.names().stream().allMatch(name -> events.find(name).isPresent())
            && events.columns().stream()
                .noneMatch(column -> column.required() && !ours.has(column.name()));
    if (events.exists() && !fits) {
      problems.add(
          ("The table `%s` cannot take link-broken records: it needs the columns key, composite,"
                  + " version and time, and must require no other. Name another with `events`.")
              .formatted(target.events()));
    }
  }

  private void refuseIfUnfit() {
    if (!problems.isEmpty()) {
      throw ConnectorException.misconfigured(String.join(" ", problems));
    }
  }
}
