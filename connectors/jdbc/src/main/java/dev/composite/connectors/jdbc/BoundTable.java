package dev.composite.connectors.jdbc;

import dev.composite.config.connection.NamedConnection;
import dev.composite.spi.ConnectorException;
import dev.composite.spi.DeliveryContext;
import dev.composite.spi.SharedTarget;
import dev.composite.spi.TargetLayout;
import dev.composite.spi.TargetReader;
import dev.composite.spi.TargetSession;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A table that is kept equal to a composite.
 *
 * @param deletes whether a removed row is deleted, and not only marked
 * @param events the table of link-broken records
 * @param atomic whether the table goes from one version to the next in one transaction
 */
record BoundTable(
    NamedConnection connection,
    String name,
    Mapping mapping,
    boolean deletes,
    String events,
    List<String> matchOn,
    Map<String, String> defaults,
    boolean atomic)
    implements SharedTarget {
  private static final Logger LOG = LoggerFactory.getLogger(BoundTable.class);

  @Override
  public TargetSession connect(DeliveryContext context) {
    return new TableSession(this, context);
  }

  @Override
  public ShareWriter join(TargetLayout layout, String invitation, DeliveryContext context) {
    return TableShareWriter.open(this, layout, invitation, context);
  }

  @Override
  public String check(TargetLayout layout) {
    if (isMissingFile()) {
      return "The job will create the database's file.";
    }
    try (Database database = new Database(connection, true)) {
      try {
        return new TableInspection(database, this, layout).checkWritable();
      } catch (SQLException failure) {
        throw database.failure(
            "cannot write the table `" + name + "`",
            failure,
            "Let its user select, insert and update there.");
      }
    }
  }

  /** It writes nothing, but has a writer's session, for its time zone. */
  @Override
  public Optional<TargetReader> read(TargetLayout layout) {
    TargetReader reader = new TargetReader.NotCreated();
    if (isMissingFile()) {
      return Optional.of(reader);
    }
    Database database = new Database(connection, false);
    try {
      TableInspection found = new TableInspection(database, this, layout);
      if (Bookkeeping.OF_A_ROW.stream().allMatch(own -> found.table().find(own).isPresent())) {
        TableStatements sql = new TableStatements(database, this, found.asItStands());
        reader =
            new TableIndex(database, sql, found.missingNames(), why -> cannotRead(database, why));
      }
      return Optional.of(reader);
    } catch (SQLException failure) {
      throw cannotRead(database, failure);
    } finally {
      if (reader instanceof TargetReader.NotCreated) {
        database.close();
      }
    }
  }

  @Override
  public boolean hasRowsOfItsOwn() {
    if (!matchOn.isEmpty() || isMissingFile()) {
      return false;
    }
    try (Database database = new Database(connection, true)) {
      try {
        ExistingTable table = new ExistingTable(database, name);
        String anyRow = "SELECT 1 FROM " + database.dialect().quoteTable(name) + " LIMIT 1";
        return table.exists() && !table.isBound() && !database.texts(anyRow).isEmpty();
      } catch (SQLException failure) {
        throw cannotRead(database, failure);
      }
    }
  }

  ConnectorException cannotWrite(Database database, SQLException failure) {
    LOG.warn(
        "{}: a statement failed with SQL state {}", label(), Database.own(failure).getSQLState());
    return database.failure(
        "cannot write the table `" + name + "`",
        failure,
        "Check that the user may select, insert and update there, and that nothing keeps the table"
            + " locked.");
  }

  private ConnectorException cannotRead(Database database, SQLException failure) {
    return database.failure(
        "cannot read the table `" + name + "`", failure, "Let its user select there.");
  }

  private boolean isMissingFile() {
    return SqliteDialect.isMissingFile(connection.resolve());
  }
}
