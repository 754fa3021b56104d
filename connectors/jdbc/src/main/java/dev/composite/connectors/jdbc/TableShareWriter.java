package dev.composite.connectors.jdbc;

import dev.composite.config.value.ValueException;
import dev.composite.spi.ConnectorException;
import dev.composite.spi.DeliveryContext;
import dev.composite.spi.SharedTarget;
import dev.composite.spi.TargetLayout;
import dev.composite.spi.TargetRow;
import java.sql.SQLException;
import java.util.List;

/** Writes or stages one subtask's shares of a bound table, through a connection of its own. */
record TableShareWriter(TableWriter writer) implements SharedTarget.ShareWriter {
  /** The invitation is the first writer's insert, which this one must arrive at too. */
  static TableShareWriter open(
      BoundTable target, TargetLayout layout, String invitation, DeliveryContext context) {
    Database database = new Database(target.connection(), false);
    TableWriter writer = null;
    try {
      TableShape shape = new TableInspection(database, target, layout).asItStands();
      TableStatements sql = new TableStatements(database, target, shape);
      if (!sql.insert().equals(invitation)) {
        throw ConnectorException.unavailable("Its columns have changed since it was set up.");
      }
      Contention contention = new Contention(context.clock());
      PageStatements pages = new PageStatements(database, sql, contention);
      writer = new TableWriter(database, sql, pages, contention, context);
      return new TableShareWriter(writer);
    } catch (SQLException failure) {
      throw target.cannotWrite(database, failure);
    } finally {
      if (writer == null) {
        database.close();
      }
    }
  }

  @Override
  public boolean write(String ticket, List<TargetRow> page, boolean isLoad) {
    if (!writer.sql().target().atomic()) {
      return (isLoad ? writer.load(page) : writer.write(page)).isEmpty();
    }
    try {
      writer.pages().stage(ticket, page);
      return true;
    } catch (ValueException unwritable) {
      return false;
    } catch (SQLException failure) {
      throw writer.sql().target().cannotWrite(writer.database(), failure);
    }
  }

  @Override
  public void close() {
    writer.database().close();
  }
}
