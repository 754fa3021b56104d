package dev.composite.connectors.jdbc;

import dev.composite.config.value.Value;
import dev.composite.spi.TransactionLog;
import dev.composite.spi.TransactionLog.TableDescription;
import dev.composite.spi.TransactionLogConnector;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * One source's table, as it was when the log was opened.
 *
 * @param written its quoted name, as the definition gives it
 * @param usesColumn whether the definition or the table's identity needs a column
 */
record FollowedTable(
    String written, TableFacts facts, ResultColumns columns, Predicate<String> usesColumn) {
  /** Throws a {@link TransactionLog.SnapshotNeeded} if it is not there. */
  static FollowedTable of(Database database, TransactionLogConnector.WantedTable wanted)
      throws SQLException {
    DatabaseOrigin origin = (DatabaseOrigin) wanted.origin();
    String written = database.dialect().quoteTable(TableNames.resolve(origin.table(), database));
    TableFacts facts = TableFacts.of(database, written);
    try (Statement statement = database.connection().createStatement();
        ResultSet none = statement.executeQuery("SELECT * FROM " + written + " WHERE FALSE")) {
      ResultColumns columns =
          new ResultColumns(none.getMetaData(), database, origin.reading().zone(), ZoneOffset.UTC);
      List<String> listed = facts.columns().stream().map(TableFacts.CatalogColumn::name).toList();
      if (!listed.equals(columns.names().names())) {
        throw new SQLException("its columns are being changed");
      }
      return new FollowedTable(
          written, facts, columns, wanted.usesColumn().or(facts.root().key()::contains));
    }
  }

  List<String> names() {
    return columns.names().names();
  }

  /** The positions of the columns in use. */
  List<Integer> used() {
    return IntStream.range(0, names().size())
        .filter(column -> usesColumn.test(names().get(column)))
        .boxed()
        .toList();
  }

  /** Heirs may repeat their parent's key. */
  List<Integer> identity() {
    boolean hasHeirs = facts.relations().size() > 1 && !facts.isPartitioned();
    return hasHeirs ? List.of() : facts.root().key().stream().map(names()::indexOf).toList();
  }

  TableDescription describe() {
    boolean omitsUnchanged =
        !facts.root().logsWholeRows()
            && facts.relations().stream().anyMatch(TableFacts.Relation::hasLargeValues)
            && used().stream().anyMatch(column -> facts.columns().get(column).mayBeLarge());
    return new TableDescription(names(), columns.types(), identity(), omitsUnchanged);
  }

  /** A part of the outline, so that rows which were decoded otherwise, or not, are read again. */
  Map<String, String> notations() {
    return columns.decoders().entrySet().stream()
        .filter(column -> usesColumn.test(column.getKey()))
        .collect(
            Collectors.toMap(
                column ->
                    "the reading of `%s` of %s".formatted(column.getKey(), facts.root().name()),
                column -> column.getValue().notation()));
  }

  /** To be filled in. */
  Value[] emptyRow() {
    Value[] row = new Value[names().size()];
    Arrays.fill(row, Value.EMPTY);
    return row;
  }
}
