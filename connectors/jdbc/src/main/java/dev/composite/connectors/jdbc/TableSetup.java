package dev.composite.connectors.jdbc;

import static java.util.stream.Collectors.joining;

import dev.composite.config.plan.Plan;
import dev.composite.config.table.TableLayout;
import dev.composite.config.value.FieldNames;
import dev.composite.config.value.FieldType;
import dev.composite.config.value.Limits;
import dev.composite.config.value.Suggestions;
import dev.composite.config.value.Texts;
import dev.composite.config.value.Value;
import dev.composite.config.value.ValueException;
import dev.composite.job.deliver.MappedRows;
import dev.composite.spi.ConnectorException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Makes a bound table ready for a composite's columns, and finds what would refuse every row before
 * any is sent. It creates and adds, and never drops or changes.
 */
final class TableSetup {
  private static final Logger LOG = LoggerFactory.getLogger(TableSetup.class);

  private final Database database;
  private final Dialect dialect;
  private final Plan plan;
  private final BoundTable target;
  private final MappedRows rows;
  private final ExistingTable table;
  private final ExistingTable events;
  private final List<String> problems = new ArrayList<>();

  /** Why each of the composite's columns that cannot be written cannot, by its index. */
  private final Map<Integer, String> unwritable = new HashMap<>();

  private final List<Integer> missing = new ArrayList<>();

  /** Throws a {@link ConnectorException} that lists every problem. It changes nothing. */
  TableSetup(Database database, Plan plan, BoundTable target, MappedRows rows) throws SQLException {
    this.database = database;
    this.dialect = database.dialect();
    this.plan = plan;
    this.target = target;
    this.rows = rows;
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

  /** As it was before it was set up. */
  ExistingTable table() {
    return table;
  }

  /** Whether the table is new or gains a column, so that the rows it has are not enough. */
  boolean addsColumns() {
    return !table.isBound() || !missing.isEmpty();
  }

  /** The supplier gives types for the columns that nothing declares one for. */
  TableShape apply(Supplier<Map<String, FieldType>> typesOfValues) throws SQLException {
    List<String> statements =
        new ArrayList<>(
            table.exists() ? alterTable(typesOfValues) : List.of(createTable(typesOfValues)));
    if (!events.exists()) {
      statements.add(createEvents());
    }
    List<SchemaChange> changes = statements.stream().map(SchemaChange::new).toList();
    run(changes, keyIndex());
    return new TableShape(
        new ExistingTable(database, target.name()),
        new ExistingTable(database, target.events()),
        rows,
        unwritable);
  }

  /** Whether {@link #indexKey} must follow {@link #apply}. */
  boolean lacksIndex() {
    return table.exists() && !isIndexed(table);
  }

  /** It may wait for every open transaction of the database, so the caller must have none. */
  void indexKey() throws SQLException {
    run(keyIndex(), List.of());
    if (!isIndexed(new ExistingTable(database, target.name()))) {
      throw ConnectorException.misconfigured(
          "`%s` can have no index on `_key`. Bind an ordinary table.".formatted(target.name()));
    }
  }

  /** The table as it stands, without the columns that {@link #apply} would add. */
  TableShape unchanged() {
    Map<Integer, String> absent = new HashMap<>(unwritable);
    missing.forEach(index -> absent.put(index, "its column is missing"));
    return new TableShape(table, events, rows, absent);
  }

  List<String> missingNames() {
    return missing.stream().map(rows.names()::get).toList();
  }

  private static boolean isIndexed(ExistingTable existing) {
    return existing.find(Bookkeeping.KEY).filter(TableColumn::unique).isPresent();
  }

  private List<SchemaChange> keyIndex() throws SQLException {
    String key = table.find(Bookkeeping.KEY).map(TableColumn::name).orElse(Bookkeeping.KEY);
    return lacksIndex() ? dialect.indexKey(database, target.name(), key) : List.of();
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
    boolean namedByData = plan.output().allFields() && target.mapping().columns().isEmpty();
    Set<String> taken = new HashSet<>(Bookkeeping.OF_A_ROW);
    for (int index = 0; index < rows.names().size(); index++) {
      String name = rows.names().get(index);
      Optional<TableColumn> existing = table.find(name);
      String column = "column `" + Texts.excerpt(name, Limits.MESSAGE_CHARACTERS / 2) + "` ";
      Optional<String> problem = problemOf(name, existing, taken).map(column::concat);
      if (problem.isPresent() && namedByData && table.isBound()) {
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
    FieldNames written = new FieldNames(rows.names());
    target.matchOn().stream()
        .filter(name -> !written.has(name))
        .forEach(
            name ->
                problems.add(
                    "`matchOn` names `%s`, which the composite does not write. %s"
                        .formatted(name, Suggestions.choose(name, rows.names()))));
    if (!table.exists()) {
      return;
    }
    target.defaults().forEach(this::checkDefault);
    FieldNames filled =
        new FieldNames(
            Stream.of(
                    rows.names(),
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
      dialect.parameter(Value.of(text), column.get(), plan.zone());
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

  private String createTable(Supplier<Map<String, FieldType>> typesOfValues) {
    List<String> columns = new ArrayList<>(missingColumns(typesOfValues));
    target
        .defaults()
        .keySet()
        .forEach(
            name -> columns.add(dialect.quote(name) + " " + dialect.columnType(FieldType.TEXT)));
    Bookkeeping.OF_A_ROW.forEach(
        name ->
            columns.add(
                bookkeeping(name) + (name.equals(Bookkeeping.KEY) ? " NOT NULL PRIMARY KEY" : "")));
    return "CREATE TABLE %s (%s)"
        .formatted(dialect.quoteTable(target.name()), String.join(", ", columns));
  }

  private List<String> alterTable(Supplier<Map<String, FieldType>> typesOfValues) {
    List<String> columns = new ArrayList<>(missingColumns(typesOfValues));
    Bookkeeping.OF_A_ROW.stream()
        .filter(name -> table.find(name).isEmpty())
        .forEach(name -> columns.add(bookkeeping(name)));
    String alter = "ALTER TABLE " + dialect.quoteTable(target.name()) + " ADD COLUMN ";
    return columns.stream().map(alter::concat).toList();
  }

  private String createEvents() {
    Stream<String> columns = Bookkeeping.OF_AN_EVENT.stream().map(this::bookkeeping);
    Stream<String> key =
        Stream.of(Bookkeeping.EVENT_VERSION, Bookkeeping.EVENT_KEY, Bookkeeping.EVENT_COMPOSITE);
    return "CREATE TABLE "
        + dialect.quoteTable(target.events())
        + columns.collect(joining(" NOT NULL, ", " (", " NOT NULL, "))
        + key.map(dialect::quote).collect(joining(", ", "PRIMARY KEY (", "))"));
  }

  private List<String> missingColumns(Supplier<Map<String, FieldType>> typesOfValues) {
    boolean allDeclared =
        missing.stream()
            .allMatch(index -> rows.column(index).map(TableLayout.Column::type).isPresent());
    Map<String, FieldType> seen = allDeclared ? Map.of() : typesOfValues.get();
    List<String> columns = new ArrayList<>();
    for (int index : missing) {
      FieldType type =
          rows.column(index)
              .map(column -> column.type() != null ? column.type() : seen.get(column.name()))
              .orElse(FieldType.TEXT);
      columns.add(dialect.quote(rows.names().get(index)) + " " + dialect.columnType(type));
    }
    return columns;
  }

  private String bookkeeping(String name) {
    return dialect.quote(name) + " " + Bookkeeping.typeOf(name, dialect);
  }

  /** The later changes are only named, to a user who has to get them all made by someone else. */
  private void run(List<SchemaChange> changes, List<SchemaChange> later) throws SQLException {
    for (int done = 0; done < changes.size(); done++) {
      try {
        LOG.info("{} to {}: running {}", plan.id(), target.label(), changes.get(done).sql());
        changes.get(done).apply(database);
      } catch (SQLException refused) {
        if (!database.isAlive() || dialect.faultOf(refused) == Dialect.Fault.CONTENTION) {
          throw refused;
        }
        String rest =
            Stream.concat(changes.stream().skip(done), later.stream())
                .map(SchemaChange::sql)
                .collect(joining("; "));
        throw ConnectorException.misconfigured(
            "Connection `" + target.connection().name() + "` cannot set the table up",
            Database.plain(refused),
            dialect.isDenied(refused)
                ? "Have someone who may do so run: " + rest + ";"
                : "Remove that cause, or bind another table. The statement was: "
                    + changes.get(done).sql());
      }
    }
  }
}
