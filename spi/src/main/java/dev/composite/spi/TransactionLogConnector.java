package dev.composite.spi;

import dev.composite.config.connection.NamedConnection;
import dev.composite.config.plan.Origin;
import java.util.List;
import java.util.function.Predicate;

/**
 * A connector whose sources may have {@code read: log}. Each method throws a {@link
 * ConnectorException} if it fails.
 */
public interface TransactionLogConnector extends Connector {
  /**
   * One source's table.
   *
   * @param usesColumn the others need not be read, and may change without a new snapshot
   */
  record WantedTable(Origin origin, Predicate<String> usesColumn) {}

  /**
   * What some job has made under one name, so that the server keeps its log.
   *
   * @param retainedBytes of the server's log
   */
  record SlotUsage(String name, boolean isInUse, long retainedBytes) {}

  /** A table's number is its place in the list. */
  TransactionLog openLog(NamedConnection connection, List<WantedTable> tables);

  /** All that any job has made in the connection's database. */
  List<SlotUsage> listLogs(NamedConnection connection);

  /** Drops whatever was made under a name to follow the log, if anything was. */
  void releaseLog(NamedConnection connection, String name);
}
