package dev.composite.job.log;

import dev.composite.config.connection.NamedConnection;
import dev.composite.config.definition.Options;
import dev.composite.config.definition.Options.Help;
import dev.composite.config.plan.Origin;
import dev.composite.config.plan.SourceContext;
import dev.composite.config.plan.SourceOptions;
import dev.composite.config.value.Value;
import dev.composite.config.workspace.Workspace;
import dev.composite.spi.Connectors;
import dev.composite.spi.Shards;
import dev.composite.spi.TransactionLog;
import dev.composite.spi.TransactionLogConnector;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;

/** A database with one table of one row, which notes what is asked of it. */
public final class FakeLogConnector implements TransactionLogConnector {
  /** The server has forgotten its log before this position. */
  static final String LOST = "lost";

  static final List<String> CALLS = new CopyOnWriteArrayList<>();

  record FakeLogServer(@Help("Its address.") String fake) implements Options {}

  record FakeLogOptions(@Help("A table.") String table) implements SourceOptions {
    @Override
    public Origin plan(SourceContext source) {
      return new FakeLogOrigin(table, source.connection(), source.reading(), true);
    }
  }

  record FakeLogOrigin(String location, NamedConnection connection, Reading reading, boolean isLog)
      implements Origin {}

  /** The composite `t`, whose one source has these further properties. */
  static LoggedSources define(Path folder, String properties) throws IOException {
    CALLS.clear();
    Files.writeString(folder.resolve("connections.yaml"), "erp: {fake: erp}");
    Files.writeString(
        folder.resolve("t.yaml"),
        "id: t\nsources: [{alias: t, connection: erp, table: t, read: log%s}]\ncolumns: all"
            .formatted(properties));
    Connectors connectors = new Connectors(List.of(FakeLogConnector.class));
    return new LoggedSources(Workspace.load(folder, connectors).planOf("t").orElseThrow(), "erp");
  }

  @Override
  public Optional<Class<? extends Options>> connection() {
    return Optional.of(FakeLogServer.class);
  }

  @Override
  public List<Class<? extends SourceOptions>> sources() {
    return List.of(FakeLogOptions.class);
  }

  @Override
  public TransactionLog openLog(NamedConnection connection, List<WantedTable> tables) {
    return new FakeLog();
  }

  @Override
  public List<SlotUsage> listLogs(NamedConnection connection) {
    return List.of();
  }

  @Override
  public void releaseLog(NamedConnection connection, String name) {
    CALLS.add("release");
  }

  private static final class FakeLog implements TransactionLog {
    @Override
    public List<TableDescription> tables() {
      return List.of(new TableDescription(List.of("id"), Map.of(), List.of(0), false));
    }

    @Override
    public void checkFollowable() {}

    @Override
    public String caution(String name) {
      return "";
    }

    @Override
    public void snapshot(Shards shards, Supplier<ChangeListener> parts) {
      CALLS.add("snapshot");
      parts.get().change(0, null, List.of(Value.of("1")));
    }

    @Override
    public String snapshotAndKeep(
        String name, Shards shards, Supplier<ChangeListener> parts, Clock clock) {
      CALLS.add("keep");
      snapshot(shards, parts);
      return "new";
    }

    @Override
    public Tail follow(String name, String position, Clock clock) {
      CALLS.add("follow " + position);
      if (position.equals(LOST)) {
        throw new SnapshotNeeded("the slot is lost");
      }
      return new LogTailerTest.ScriptedTail();
    }

    @Override
    public void close() {}
  }
}
