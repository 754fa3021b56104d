package dev.composite.connectors.jdbc;

import static java.util.Objects.requireNonNull;

import dev.composite.spi.ConnectorException;
import dev.composite.spi.DeliveryContext;
import dev.composite.spi.RowWriter;
import dev.composite.spi.TargetLayout;
import dev.composite.spi.TargetSession;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** A job's connection to a bound table, which it sets up for each set of columns. */
final class TableSession implements TargetSession {
  private final BoundTable target;
  private final DeliveryContext context;
  private final Database database;
  private final TableDialect dialect;
  private final String identity;
  private final WrittenColumns writtenColumns;
  private final Contention contention;
  private @Nullable TableSetup awaitingIndex;
  private @Nullable TableStatements statements;

  TableSession(BoundTable target, DeliveryContext context) {
    this.target = target;
    this.context = context;
    database = new Database(target.connection(), false);
    dialect = TableDialect.of(database);
    identity = dialect.identity(target.connection().resolve());
    writtenColumns = new WrittenColumns(database, target, context);
    contention = new Contention(context.clock());
  }

  @Override
  public void probe() {
    if (!dialect.identity(target.connection().resolve()).equals(identity)) {
      throw ConnectorException.unavailable("The database's file has been replaced.");
    }
    try {
      database.executeAlone(statements == null ? "SELECT 1" : statements.readNothing());
      writtenColumns.refresh();
    } catch (SQLException failure) {
      throw target.cannotWrite(database, failure);
    }
  }

  @Override
  public Optional<RowWriter> open(TargetLayout layout) {
    statements = null;
    try {
      TableInspection found = new TableInspection(database, target, layout);
      TableSetup setup = found.setup();
      if (!found.table().exists() || setup.lacksIndex()) {
        giveWayToARestore(() -> true);
      }
      List<String> earlier = writtenColumns.earlier(found.table());
      if (found.addsColumns()) {
        context.invalidate();
      }
      TableShape shape = setup.apply();
      writtenColumns.record(shape, earlier);
      if (setup.lacksIndex()) {
        awaitingIndex = setup;
        return Optional.empty();
      }
      TableStatements sql = new TableStatements(database, target, shape);
      PageStatements pages = new PageStatements(database, sql, contention);
      TableWriter writer = new TableWriter(database, sql, pages, contention, context);
      giveWayToARestore(() -> writer.index().orElseThrow().newest(1).isEmpty());
      pages.staging().ifPresent(StagedWindow::discard);
      statements = sql;
      return Optional.of(writer);
    } catch (SQLException failure) {
      throw target.cannotWrite(database, failure);
    }
  }

  @Override
  public void prepare() {
    try {
      requireNonNull(awaitingIndex).indexKey();
    } catch (SQLException failure) {
      throw target.cannotWrite(database, failure);
    }
  }

  @Override
  public void close() {
    database.close();
  }

  /** Rows that are sent ahead of a dump's would make it fail, and it has the app's own columns. */
  private void giveWayToARestore(BooleanSupplier awaitsItsRows) throws SQLException {
    if (context.wasDelivered() && dialect.isBeingRestored() && awaitsItsRows.getAsBoolean()) {
      throw ConnectorException.unavailable(
          "A dump is being restored to its database, and the table is left alone until that ends.");
    }
  }
}
