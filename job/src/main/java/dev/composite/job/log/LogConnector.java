package dev.composite.job.log;

import dev.composite.config.connection.NamedConnection;
import dev.composite.config.plan.Origin;
import dev.composite.spi.Connector;
import java.util.List;
import java.util.function.Predicate;

/**
 * A connector whose database has a log. Each method throws a {@link ConnectorException} if it
 * fails.
 */
public interface LogConnector extends Connector {
  /**
   * One source's table.
   *
   * @param usesColumn the others need not be read, and may change without a new snapshot
   */
  record Wanted(Origin origin, Predicate<String> usesColumn) {}

  /**
   * What some job has made under one name.
   *
   * @param retainedBytes of the server's log
   */
  record Made(String name, boolean isInUse, long retainedBytes) {}

  /** A table's number is its place in the list. */
  Log openLog(NamedConnection connection, List<Wanted> tables);

  /** All that any job has made in the connection's database. */
  List<Made> listLogs(NamedConnection connection);

  /** Drops whatever was made under a name to follow the log, if anything was. */
  void releaseLog(NamedConnection connection, String name);
}
