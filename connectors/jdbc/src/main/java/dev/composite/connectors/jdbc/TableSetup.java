package dev.composite.connectors.jdbc;

import static java.util.stream.Collectors.joining;

import dev.composite.config.value.FieldType;
import dev.composite.config.value.Value;
import dev.composite.spi.ConnectorException;
import dev.composite.spi.TargetLayout;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Makes a bound table ready for a composite's columns. It adds, and never drops or changes.
 *
 * @param missing the layout's columns that the table lacks, by their indexes
 */
record TableSetup(
    TableDialect dialect, BoundTable target, TableShape before, List<Integer> missing) {
  private static final Logger LOG = LoggerFactory.getLogger(TableSetup.class);

  /** Such a statement holds up no writer. It waits for every transaction, and cannot be in one. */
  private static final Pattern CONCURRENT = Pattern.compile("\\w+ (UNIQUE )?INDEX CONCURRENTLY ");

  TableShape apply() throws SQLException {
    List<String> statements =
        new ArrayList<>(before.table().exists() ? alterTable() : List.of(createTable()));
    if (!before.events().exists()) {
      statements.add(createEvents());
    }
    run(statements, keyIndex());
    return new TableShape(
        describe(target.name()), describe(target.events()), before.layout(), before.unwritable());
  }

  /** Whether {@link #indexKey} must follow {@link #apply}. */
  boolean lacksIndex() {
    return before.table().exists() && !isIndexed(before.table());
  }

  /** It may wait for every open transaction of the database, so the caller must have none. */
  void indexKey() throws SQLException {
    run(keyIndex(), List.of());
    if (!isIndexed(describe(target.name()))) {
      throw ConnectorException.misconfigured(
          "`%s` can have no index on `_key`. Bind an ordinary table.".formatted(target.name()));
    }
  }

  private ExistingTable describe(String table) throws SQLException {
    return new ExistingTable(dialect.database(), table);
  }

  private static boolean isIndexed(ExistingTable existing) {
    return existing.find(Bookkeeping.KEY).filter(TableColumn::unique).isPresent();
  }

  private List<String> keyIndex() throws SQLException {
    String key =
        before.table().find(Bookkeeping.KEY).map(TableColumn::name).orElse(Bookkeeping.KEY);
    return lacksIndex() ? dialect.indexKey(target.name(), key) : List.of();
  }

  private String createTable() {
    List<String> columns = new ArrayList<>(missingColumns());
    for (String name : target.defaults().keySet()) {
      columns.add(dialect.quote(name) + " " + dialect.columnType(FieldType.TEXT));
    }
    for (String name : Bookkeeping.OF_A_ROW) {
      columns.add(
          bookkeeping(name) + (name.equals(Bookkeeping.KEY) ? " NOT NULL PRIMARY KEY" : ""));
    }
    return "CREATE TABLE %s (%s)"
        .formatted(dialect.quoteTable(target.name()), String.join(", ", columns));
  }

  private List<String> alterTable() {
    List<String> columns = new ArrayList<>(missingColumns());
    Bookkeeping.OF_A_ROW.stream()
        .filter(name -> before.table().find(name).isEmpty())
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

  private List<String> missingColumns() {
    TargetLayout layout = before.layout();
    List<Integer> undeclared = missing.stream().filter(at -> layout.typeOf(at).isEmpty()).toList();
    Map<Integer, FieldType> seen = undeclared.isEmpty() ? Map.of() : typesOfValues(undeclared);
    List<String> columns = new ArrayList<>();
    for (int index : missing) {
      FieldType type = layout.typeOf(index).orElse(seen.getOrDefault(index, FieldType.TEXT));
      columns.add(dialect.quote(layout.names().get(index)) + " " + dialect.columnType(type));
    }
    return columns;
  }

  /** The type that fits all the values of each of these columns that has any. */
  private Map<Integer, FieldType> typesOfValues(List<Integer> columns) {
    Map<Integer, FieldType> types = new HashMap<>();
    try (Stream<List<Value>> rows = before.layout().values().get()) {
      rows.forEach(
          values -> {
            for (int column : columns) {
              if (!values.get(column).isEmpty()) {
                types.merge(column, FieldType.of(values.get(column)), FieldType::or);
              }
            }
          });
    }
    return types;
  }

  private String bookkeeping(String name) {
    return dialect.quote(name) + " " + Bookkeeping.typeOf(name, dialect);
  }

  /** The later changes are only named, to a user who has to get them all made by someone else. */
  private void run(List<String> changes, List<String> later) throws SQLException {
    Database database = dialect.database();
    for (int done = 0; done < changes.size(); done++) {
      String sql = changes.get(done);
      try {
        LOG.info("{} to {}: running {}", before.layout().composite(), target.label(), sql);
        boolean isConcurrent = CONCURRENT.matcher(sql).lookingAt();
        database.changeSchema(
            isConcurrent ? () -> database.execute(sql) : () -> database.executeAlone(sql));
      } catch (SQLException refused) {
        if (!database.isAlive()
            || database.dialect().faultOf(refused) == Dialect.Fault.CONTENTION) {
          throw refused;
        }
        String rest =
            Stream.concat(changes.stream().skip(done), later.stream()).collect(joining("; "));
        throw ConnectorException.misconfigured(
            "Connection `" + target.connection().name() + "` cannot set the table up",
            Database.plain(refused),
            dialect.isDenied(refused)
                ? "Have someone who may do so run: " + rest + ";"
                : "Remove that cause, or bind another table. The statement was: " + sql);
      }
    }
  }
}
