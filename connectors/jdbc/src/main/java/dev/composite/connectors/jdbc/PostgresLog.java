package dev.composite.connectors.jdbc;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.composite.config.connection.NamedConnection;
import dev.composite.connectors.jdbc.LogPosition.Timeline;
import dev.composite.spi.ConnectorException;
import dev.composite.spi.Shards;
import dev.composite.spi.TransactionLog;
import dev.composite.spi.TransactionLogConnector.WantedTable;
import java.sql.SQLException;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.postgresql.replication.LogSequenceNumber;
import org.postgresql.replication.ReplicationSlotInfo;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Some tables of a PostgreSQL database, read as a snapshot and then through a slot with {@code
 * pgoutput}. The snapshot is the one that the slot exports, and the stream starts at the slot's own
 * position. DDL changes rows without a word in the log, so a position carries an outline of the
 * tables, with which the catalog is compared. Each {@code Relation} message is compared with the
 * columns, too.
 */
final class PostgresLog implements TransactionLog {
  private static final Logger LOG = LoggerFactory.getLogger(PostgresLog.class);

  /** Values come as text, in the form that {@link ResultColumns#parse} reads. */
  static final String TEXT_FORMS =
      "SET %1$s TIME ZONE 'UTC'; SET %1$s bytea_output = hex; SET %1$s"
          + " idle_in_transaction_session_timeout = 0";

  private final NamedConnection connection;
  private final Database database;
  private final @Nullable String givenPublication;
  private final List<FollowedTable> tables = new ArrayList<>();
  private final DatabaseOptions options;
  private @Nullable SlotSettings settings;

  /** It has the temporary slot of a snapshot that has been taken, and is not yet followed. */
  private @Nullable SlotSession unfollowed;

  /** What was published for a temporary slot, and the revision by which to know it again. */
  private @Nullable Publication passing;

  private String passingRevision = "";

  PostgresLog(NamedConnection connection, List<WantedTable> wanted) {
    this.connection = connection;
    options = connection.resolve().options(DatabaseOptions.class);
    givenPublication = options.publication();
    database = new Database(connection, true);
    try {
      if (!(database.dialect() instanceof PostgresDialect)) {
        throw ConnectorException.misconfigured(
            "Connection `" + connection.name() + "` is not to PostgreSQL. Remove `read: log`.");
      }
      for (WantedTable table : wanted) {
        tables.add(describe(table));
      }
    } catch (RuntimeException failure) {
      database.close();
      throw failure;
    }
  }

  @Override
  public List<TableDescription> tables() {
    return tables.stream().map(FollowedTable::describe).toList();
  }

  @Override
  public void checkFollowable() {
    List<String> problems =
        fromCatalog(new LogPrerequisites(database, tables, givenPublication)::problems);
    if (!problems.isEmpty()) {
      throw ConnectorException.misconfigured(
          "The log of connection `%s` cannot be followed yet. %s"
              .formatted(connection.name(), String.join(" ", problems)));
    }
  }

  @Override
  public String caution(String name) {
    SlotSettings server = fromCatalog(this::settings);
    if (server.isBounded()) {
      return "";
    }
    String consequence =
        fromCatalog(new ReplicationSlot(database, name)::find).isPresent()
            ? "it keeps its log without end for the slot " + name + " while the job is stopped."
            : "the slot ends with the job, and each restart reads the tables again.";
    return "The server of `%s` sets no bound on the log that a slot may keep, so %s %s"
        .formatted(connection.name(), consequence, server.howToBound());
  }

  @Override
  public void snapshot(Shards shards, Supplier<ChangeListener> parts) {
    new TableSnapshot(connection, tables, () -> {}).read(Optional.empty(), shards, parts);
  }

  /**
   * The slot is temporary until the snapshot has been read, so that a start which fails or is
   * killed leaves none. It stays so where the server would keep its log without end.
   */
  @Override
  public String snapshotAndKeep(
      String name, Shards shards, Supplier<ChangeListener> parts, Clock clock) {
    ReplicationSlot slot = new ReplicationSlot(database, name);
    try {
      SlotSession session = new SlotSession(connection, name);
      unfollowed = session;
      if (givenPublication == null) {
        passing = new Publication(database, name);
        passing.create(tables);
        passingRevision = passing.revision(List.of());
      }
      String outline = outline(tables.stream().map(FollowedTable::facts).toList(), name);
      // A publication that was edited before this outline would never show as changed.
      checkFollowable();
      SlotSession.Server server = session.identify();
      ReplicationSlotInfo temporary = session.createTemporarySlot();
      ReplicationSlot reserved = new ReplicationSlot(database, temporary.getSlotName());
      new TableSnapshot(
              connection, tables, new SlotWatch(reserved, options.maxRetainedBytes(), clock))
          .read(Optional.of(requireNonNull(temporary.getSnapshotName())), shards, parts);
      LogSequenceNumber start = temporary.getConsistentPoint();
      Timeline origin = new Timeline(server.system(), server.timeline(), start.asLong());
      LogPosition position = new LogPosition(start, outline, origin, null);
      position.checkOutline(outlineNow(name));
      if (settings().isBounded()) {
        slot.copyFrom(temporary.getSlotName(), false);
        passing = null;
        unfollowed = null;
        session.close();
      }
      return position.toString();
    } catch (SQLException failure) {
      throw slot.failure("cannot begin to follow its log", failure);
    }
  }

  @Override
  public Tail follow(String name, String saved, Clock clock) {
    ReplicationSlot slot = new ReplicationSlot(database, name);
    try {
      if (unfollowed == null) {
        unfollowed = new SlotSession(connection, name);
      }
      LogHistory history = historyOf(LogPosition.parse(saved), unfollowed, name);
      PostgresTail.Subject subject =
          new PostgresTail.Subject(
              slot, publications(name), tables, () -> outlineNow(name), options.maxRetainedBytes());
      Tail tail = new PostgresTail(subject, unfollowed, history, settings(), clock);
      unfollowed = null;
      return tail;
    } catch (SQLException failure) {
      throw slot.failure("cannot follow its log", failure);
    }
  }

  @Override
  public void close() {
    try (database) {
      if (unfollowed != null) {
        unfollowed.close();
      }
      if (passing != null) {
        withdraw(passing);
      }
    }
  }

  private <T> T fromCatalog(Database.Query<T> query) {
    try {
      return query.run();
    } catch (SQLException failure) {
      throw database.failure("cannot read the catalog", failure, "Check the user's rights.");
    }
  }

  private LogHistory historyOf(LogPosition saved, SlotSession session, String name)
      throws SQLException {
    SlotSession.Server server = session.identify();
    if (saved.origin() != null) {
      saved.origin().check(server, name);
    }
    ReplicationSlot slot = new ReplicationSlot(database, session.slotName());
    if (slot.find().isEmpty() && !settings().isBounded()) {
      throw new SnapshotNeeded(
          "the slot is lost: it ends with its connection where the server sets no"
              + " `max_slot_wal_keep_size`");
    }
    LogSequenceNumber confirmed = slot.status().confirmed();
    // The server would move an older start forward without a word.
    if (confirmed.compareTo(saved.lsn()) > 0) {
      throw new SnapshotNeeded("the slot " + name + " is ahead of the state that was restored");
    }
    String outline = outlineNow(name);
    LogPosition position = saved.adopting(coverageOf(name), outline);
    LogHistory history = new LogHistory(position, server, confirmed);
    position.checkOutline(outline);
    return history;
  }

  private List<String> publications(String name) throws SQLException {
    if (givenPublication != null) {
      return List.of(givenPublication);
    }
    Publication own = new Publication(database, name);
    if (own.endangersNewPartitions()) {
      throw new SnapshotNeeded("its publication would have made updates of a new partition fail");
    }
    return own.made();
  }

  /** As they were when first asked for, so that what is said and what is done agree. */
  private SlotSettings settings() throws SQLException {
    if (settings == null) {
      settings = SlotSettings.of(database);
    }
    return settings;
  }

  /** Unless its slot has come to last, or a later job has published under that name. */
  private void withdraw(Publication publication) {
    try {
      if (publication.revision(List.of()).equals(passingRevision)
          && new ReplicationSlot(database, publication.name()).find().isEmpty()) {
        publication.drop();
      }
    } catch (SQLException unreachable) {
      LOG.warn(
          "The publication {} stays until the next start, or `composite delete`",
          publication.name());
    }
  }

  private FollowedTable describe(WantedTable table) {
    try {
      return FollowedTable.of(database, table);
    } catch (SQLException failure) {
      throw database.failure(
          "cannot read " + table.origin().location(),
          failure,
          "Check `table`, and that the user may read it.");
    }
  }

  private String outlineNow(String name) throws SQLException {
    List<TableFacts> facts = new ArrayList<>();
    for (FollowedTable table : tables) {
      facts.add(TableFacts.of(database, table.written()));
    }
    return outline(facts, name);
  }

  private String outline(List<TableFacts> facts, String name) throws SQLException {
    Map<String, String> parts = new TreeMap<>();
    for (int table = 0; table < tables.size(); table++) {
      parts.putAll(facts.get(table).outline(tables.get(table).usesColumn()));
      parts.putAll(tables.get(table).notations());
    }
    Publication publication = new Publication(database, requireNonNullElse(givenPublication, name));
    parts.put("the publication " + publication.name(), publication.revision(facts));
    parts.put(coverageOf(name), publication.coverage(facts));
    return LogPosition.outlineOf(parts);
  }

  /** An outline of state format 6 lacks this part. */
  private String coverageOf(String name) {
    return "what the publication " + requireNonNullElse(givenPublication, name) + " covers";
  }
}
