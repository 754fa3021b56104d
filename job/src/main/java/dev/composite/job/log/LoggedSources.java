package dev.composite.job.log;

import static java.util.Objects.requireNonNull;

import dev.composite.config.connection.NamedConnection;
import dev.composite.config.plan.Plan;
import dev.composite.config.plan.SourcePlan;
import dev.composite.job.failure.Attempts;
import dev.composite.spi.ConnectorException;
import dev.composite.spi.TransactionLog;
import dev.composite.spi.TransactionLog.SnapshotNeeded;
import dev.composite.spi.TransactionLogConnector.WantedTable;
import dev.composite.store.Store;
import dev.composite.store.sources.FollowedLogs;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** A plan's sources that are read from one connection's log. */
public record LoggedSources(Plan plan, String connectionName) implements Serializable {
  /** The last comes first: in that order, a left join makes no padded rows only to retract them. */
  List<SourcePlan> sources() {
    List<SourcePlan> sources = new ArrayList<>(requireNonNull(plan.logs().get(connectionName)));
    Collections.reverse(sources);
    return sources;
  }

  NamedConnection connection() {
    return requireNonNull(sources().get(0).origin().connection());
  }

  ConnectionLogs logs() {
    return new ConnectionLogs(connection());
  }

  String label() {
    return "The log of connection `" + connectionName + "`";
  }

  TransactionLog open() {
    List<WantedTable> tables =
        sources().stream()
            .map(source -> new WantedTable(source.origin(), name -> plan.reads(source, name)))
            .toList();
    return logs().connector().openLog(connection(), tables);
  }

  /** For a reader that has nothing to fall back on. */
  TransactionLog openOrRefuse() {
    try {
      return open();
    } catch (SnapshotNeeded absent) {
      throw refusal(absent);
    }
  }

  ConnectorException refusal(SnapshotNeeded reason) {
    return ConnectorException.unavailable(
        label() + " cannot be followed, since " + reason.getMessage() + ". Mend that, or `table`.");
  }

  /**
   * Throws a {@link ConnectorException} if a running job could not follow them. It changes nothing,
   * and returns the log's caution.
   */
  public String check(Optional<Store> store) {
    String name =
        store.map(open -> new FollowedLogs(open, plan.id()).all().get(connectionName)).orElse("");
    return new Attempts(label(), connection())
        .get(
            () -> {
              try (TransactionLog log = openOrRefuse()) {
                log.checkFollowable();
                return log.caution(name);
              }
            });
  }
}
