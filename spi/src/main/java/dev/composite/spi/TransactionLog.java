package dev.composite.spi;

import dev.composite.config.value.FieldType;
import dev.composite.config.value.Value;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Change data capture for some tables of one database: a snapshot of their rows, and then the
 * transactions that have committed since. It is for one thread. Each method throws a {@link
 * ConnectorException} if it fails.
 */
public interface TransactionLog extends AutoCloseable {
  /** It stands in an update for a large value that has not changed. */
  Value UNCHANGED = new Value.Failure("the log has left this value out");

  /**
   * A table's rows have a value for each field, which is empty if it is not in use.
   *
   * @param identity the fields that tell its rows apart; none if nothing does, and then changes
   *     have the whole old row
   * @param omitsUnchanged whether an update may have {@link #UNCHANGED}
   */
  record TableDescription(
      List<String> fields,
      Map<String, FieldType> types,
      List<Integer> identity,
      boolean omitsUnchanged) {}

  interface ChangeListener {
    /** An insert has no before, and a delete no after. The before has at least the identity. */
    void change(int table, @Nullable List<Value> before, @Nullable List<Value> after);

    void truncate(int table);
  }

  /**
   * The changes after a position. Those of one transaction come together, and only once it has
   * committed.
   */
  interface Tail extends AutoCloseable {
    /** Takes one message, and returns false if none is waiting. */
    boolean read(ChangeListener changes);

    /** How far it has been read; empty within a transaction, and until the history is checked. */
    Optional<String> position();

    /**
     * Lets the server forget its log up to a position. It also tells the server that this reader is
     * alive.
     */
    void confirm(String position);

    /** Looks at the server, and returns the bytes of log that it keeps for this reader. */
    long inspect();

    @Override
    void close();
  }

  /** The log alone can no longer keep the rows right. The message completes "…, since". */
  final class SnapshotNeeded extends RuntimeException {
    public SnapshotNeeded(String reason) {
      super(reason, null, false, false);
    }
  }

  List<TableDescription> tables();

  /** Names what is lacking for the log to be followed, with the statements that mend it. */
  void checkFollowable();

  /**
   * What its people should know of how the server would keep its log under a name, with the mend;
   * or nothing.
   */
  String caution(String name);

  /**
   * Reads every row as of one moment, and leaves nothing behind. Each part of a table takes a
   * receiver of its own, in their order.
   */
  void snapshot(Shards shards, Supplier<ChangeListener> parts);

  /**
   * The same, and has the server keep its log from that moment on, under a name that is not in use.
   * Returns that position. The server may keep it only until this log, or its tail, is closed.
   */
  String snapshotAndKeep(String name, Shards shards, Supplier<ChangeListener> parts, Clock clock);

  /** It, and the tail's methods, may throw {@link SnapshotNeeded}. */
  Tail follow(String name, String position, Clock clock);

  @Override
  void close();
}
