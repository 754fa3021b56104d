package dev.composite.cli;

import dev.composite.cli.output.Terminal;
import dev.composite.cli.process.CommandFailure;
import dev.composite.cli.process.ExitStatus;
import dev.composite.job.log.ConnectionLogs;
import dev.composite.job.log.LogConnector;
import dev.composite.spi.ConnectorException;
import dev.composite.store.Store;
import dev.composite.store.sources.FollowedLogs;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "slots",
    description = "Lists the slots and publications that jobs have made in the sources' databases.")
final class SlotsCommand extends WorkspaceCommand {
  @Option(names = "--drop", paramLabel = "NAME", description = "Drop this one, if no job reads it.")
  private @Nullable String toDrop;

  /** The composite is null if this store does not know the slot. */
  private record Reply(
      String connection,
      String name,
      @Nullable String composite,
      boolean inUse,
      long retainedBytes,
      boolean dropped) {
    String sentence() {
      String slot = "`%s`: %s".formatted(connection, name);
      return dropped
          ? slot + " is dropped."
          : "%s is of %s, is %s, and keeps %s MB of log."
              .formatted(
                  slot,
                  composite == null ? "no composite in this store" : composite,
                  inUse ? "being read" : "not being read",
                  retainedBytes >> 20);
    }
  }

  @Override
  boolean needsADefinition() {
    return false;
  }

  /** A database that does not answer keeps none of the others from being seen to. */
  @Override
  int run(Invocation invocation) {
    Terminal terminal = invocation.terminal();
    Map<String, String> composites = compositesBySlot(invocation);
    int status = ExitStatus.DONE;
    boolean hasFound = false;
    for (ConnectionLogs logs : connections(invocation)) {
      try {
        for (LogConnector.Made made : logs.list()) {
          if (toDrop == null || toDrop.equals(made.name())) {
            hasFound = true;
            Reply reply = handle(logs, made, composites.get(made.name()));
            if (invocation.json()) {
              terminal.printJson(reply);
            } else {
              terminal.print(reply.sentence());
            }
          }
        }
      } catch (ConnectorException failure) {
        terminal.say(failure.reason());
        status = ExitStatus.FAILED;
      }
    }
    if (!hasFound && toDrop != null) {
      throw CommandFailure.failed(
          "No connection here has " + toDrop + ". Without --drop, this lists what they have.");
    }
    if (!hasFound && status == ExitStatus.DONE) {
      terminal.say("No connection here has a slot or a publication of a job.");
    }
    return status;
  }

  private Reply handle(ConnectionLogs logs, LogConnector.Made made, @Nullable String composite) {
    if (toDrop != null) {
      if (made.isInUse()) {
        throw CommandFailure.failed("A job is reading " + toDrop + ". Stop that job first.");
      }
      logs.release(toDrop);
    }
    return new Reply(
        logs.connection().name(),
        made.name(),
        composite,
        made.isInUse(),
        made.retainedBytes(),
        toDrop != null);
  }

  private static List<ConnectionLogs> connections(Invocation invocation) {
    return invocation.workspace().connections().keySet().stream()
        .sorted()
        .map(name -> ConnectionLogs.of(invocation.workspace(), invocation.home().workspace(), name))
        .flatMap(Optional::stream)
        .toList();
  }

  private static Map<String, String> compositesBySlot(Invocation invocation) {
    Map<String, String> composites = new HashMap<>();
    try (Store store = invocation.home().openStoreIfAny().orElse(null)) {
      if (store != null) {
        for (String id : store.catalog().all().keySet()) {
          new FollowedLogs(store, id).all().values().forEach(slot -> composites.put(slot, id));
        }
      }
    }
    return composites;
  }
}
