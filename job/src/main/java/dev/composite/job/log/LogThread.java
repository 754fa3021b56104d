package dev.composite.job.log;

import dev.composite.config.plan.SourcePlan;
import dev.composite.config.table.Header;
import dev.composite.config.value.FieldNames;
import dev.composite.config.value.Schema;
import dev.composite.job.failure.Attempts;
import dev.composite.job.poll.ReadOptions;
import dev.composite.job.record.HeaderCheck;
import dev.composite.job.record.RecordShaper;
import dev.composite.spi.ConnectorException;
import dev.composite.spi.Shards;
import dev.composite.spi.TransactionLog;
import dev.composite.store.JobScope;
import dev.composite.store.Store;
import dev.composite.store.activity.History;
import dev.composite.store.sources.FollowedLogs;
import dev.composite.store.sources.SourceHeaders;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.flink.api.connector.source.Boundedness;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Takes a snapshot where one is needed, and follows the log. It outlasts every failure of the
 * database.
 */
final class LogThread implements Runnable {
  private static final Logger LOG = LoggerFactory.getLogger(LogThread.class);
  private static final Duration BETWEEN_TRIES = Duration.ofSeconds(2);

  private final LoggedSources logged;
  private final List<SourcePlan> sources;
  private final ReadOptions options;
  private final Shards shards;
  private final Path scratch;
  private final Handover handover;

  /** Of the last shipment; nothing while a snapshot is needed. */
  private String position;

  /** Why, unless it is the first. */
  private String outdated = "";

  private String reported = "";

  LogThread(
      LoggedSources logged,
      ReadOptions options,
      Shards shards,
      Path scratch,
      Handover handover,
      String position) {
    this.logged = logged;
    sources = logged.sources();
    this.options = options;
    this.shards = shards;
    this.scratch = scratch;
    this.handover = handover;
    this.position = position;
  }

  @Override
  public void run() {
    Attempts attempts = new Attempts(logged.label(), logged.connection());
    boolean isBuild = options.boundedness() == Boundedness.BOUNDED;
    try {
      do {
        try {
          attempts.run(isBuild ? this::readOnce : this::follow);
        } catch (ConnectorException unreadable) {
          report(unreadable.reason());
          Thread.sleep(BETWEEN_TRIES.toMillis());
        }
      } while (!isBuild);
    } catch (InterruptedException | CancellationException stopped) {
      handover.discardAll();
    } catch (RuntimeException | Error failure) {
      handover.fail(failure);
    }
  }

  private void readOnce() throws InterruptedException {
    try (TransactionLog log = logged.openOrRefuse(Clock.systemUTC())) {
      ship(
          snapshot(
              log,
              "",
              parts -> {
                log.snapshot(shards, parts);
                return "";
              }));
    }
  }

  /** Returns only when a new snapshot is needed. */
  private void follow() throws InterruptedException {
    String name = claim();
    boolean needsSnapshot = position.isEmpty();
    if (needsSnapshot) {
      // First, so that the server keeps no log for tables that turn out to be unreadable.
      logged.release(name);
      // Nor for a job that is stuck, and could not take the snapshot.
      handover.awaitTaken();
    }
    try (TransactionLog log = logged.open(Clock.systemUTC())) {
      if (needsSnapshot) {
        begin(log, name);
      }
      try (TransactionLog.Tail tail = log.follow(name, position)) {
        Tailing tailing = new Tailing(tail, this::newSpool, handover);
        if (!needsSnapshot) {
          tailing.ship(
              new Shipment.Resumption(describe(log, false, log.caution(name)), schemasOf(log)));
          reported = "";
        }
        LOG.info(
            "{}: following the log of {} as {}", logged.plan().id(), logged.connectionName(), name);
        tailing.run(reached -> position = reached);
      }
    } catch (TransactionLog.SnapshotNeeded reason) {
      LOG.warn(
          "{}: the log of {} needs a new snapshot", logged.plan().id(), logged.connectionName());

      if (position.isEmpty()) {
        throw logged.refusal(reason);
      }
      outdated = String.valueOf(reason.getMessage());
      position = "";
    }
  }

  /** Returns the slot's name, once the store has it with the server's address. */
  private String claim() {
    ConnectionLogs logs = new ConnectionLogs(logged.connection());
    String connection = logged.connectionName();
    String address = logs.address();
    try (Store store = options.openStore()) {
      JobScope job = scope(store);
      String name = FollowedLogs.claim(job, connection);
      if (new FollowedLogs(store, job.id()).ledElsewhere(connection, address)) {
        History.note(store, job.id(), logs.leftBehind(name));
      }
      FollowedLogs.locate(job, connection, address);
      return name;
    }
  }

  private void begin(TransactionLog log, String name) throws InterruptedException {
    log.checkFollowable();
    Shipment.Snapshot snapshot =
        snapshot(log, log.caution(name), parts -> log.snapshotAndKeep(name, shards, parts));
    ship(snapshot);
    position = snapshot.position();
    if (!outdated.isEmpty()) {
      String note =
          "The tables of `"
              + logged.connectionName()
              + "` were read again, since "
              + outdated
              + ".";
      try (Store store = options.openStore()) {
        History.note(scope(store), History.Kind.SNAPSHOT, note);
      }
      outdated = "";
    }
  }

  /** The function reads the rows, and returns their position. */
  private Shipment.Snapshot snapshot(
      TransactionLog log,
      String caution,
      Function<Supplier<TransactionLog.ChangeListener>, String> read) {
    List<Schema> schemas = schemasOf(log);
    List<EventSpool> spools = new ArrayList<>(List.of(describe(log, true, caution)));
    try {
      String reached =
          read.apply(
              () -> {
                spools.add(newSpool());
                return spools.get(spools.size() - 1);
              });
      EventSpool ends = newSpool();
      sources.forEach(source -> ends.add(new LogEvent.EndOfSnapshot(source.index())));
      spools.add(ends);
      return new Shipment.Snapshot(spools, schemas, reached);
    } catch (RuntimeException failure) {
      spools.forEach(EventSpool::close);
      throw failure;
    }
  }

  private EventSpool newSpool() {
    return new EventSpool(sources, scratch);
  }

  /** The caution is listed once, under the first source of the definition. */
  private EventSpool describe(TransactionLog log, boolean beginsSnapshot, String caution) {
    EventSpool descriptions = newSpool();
    for (int table = 0; table < sources.size(); table++) {
      descriptions.add(
          new LogEvent.Description(
              sources.get(table).index(),
              log.tables().get(table),
              beginsSnapshot,
              table == sources.size() - 1 ? caution : ""));
    }
    return descriptions;
  }

  private List<Schema> schemasOf(TransactionLog log) {
    return IntStream.range(0, sources.size())
        .mapToObj(table -> schemaOf(sources.get(table), log.tables().get(table)))
        .toList();
  }

  /** Refuses a table that lacks a column in use. */
  private Schema schemaOf(SourcePlan source, TransactionLog.TableDescription table) {
    List<Header> known;
    try (Store store = Store.open(options.realStore())) {
      known = SourceHeaders.recall(store, logged.plan().id(), source);
    }
    RecordShaper shaper = new RecordShaper(logged.plan(), source);
    FieldNames fields = new FieldNames(table.fields());
    List<Header> now = List.of(new Header(source.origin().location(), shaper.rawNames(fields)));
    new HeaderCheck(logged.plan(), source).refuseLack(known, now);
    shaper.seeHeader(source.origin().location(), fields, table.types());
    if (!now.equals(known) && !options.isPreview()) {
      try (Store store = options.openStore()) {
        SourceHeaders.keep(scope(store), source, now);
      }
    }
    return shaper.schema();
  }

  private JobScope scope(Store store) {
    return new JobScope(store, logged.plan().id(), options.lineage());
  }

  private void ship(Shipment shipment) throws InterruptedException {
    handover.ship(shipment, () -> {});
    reported = "";
  }

  /** A failure of a job that is being stopped says nothing about the database. */
  private void report(String reason) throws InterruptedException {
    if (!Thread.currentThread().isInterrupted() && !reason.equals(reported)) {
      LOG.warn(
          "{}: the log of {} cannot be read, and is tried again",
          logged.plan().id(),
          logged.connectionName());
      ship(new Shipment.Unreadable(reason));
      reported = reason;
    }
  }
}
