package dev.composite.connectors.jdbc;

import static java.util.stream.Collectors.joining;

import dev.composite.config.value.Json;
import dev.composite.config.value.Keys;
import dev.composite.config.value.Limits;
import dev.composite.config.value.Texts;
import dev.composite.config.value.Value;
import dev.composite.config.value.ValueJson;
import dev.composite.spi.TransactionLog.SnapshotNeeded;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.postgresql.replication.LogSequenceNumber;

/**
 * A place in the log, and what the tables were like at the snapshot before it. Its text is in
 * checkpoints.
 *
 * @param outline a short hash of each part of the tables' {@link TableFacts#outline}
 * @param origin null in a position of state format 6, which knows nothing of its history
 * @param last the last transaction before it, unless there has been none since the snapshot
 */
record LogPosition(
    LogSequenceNumber lsn,
    String outline,
    @Nullable Timeline origin,
    @Nullable LastTransaction last) {
  private static final int HASH_DIGITS = 12;

  /** The server that gave the snapshot, and the snapshot's place in its log. */
  record Timeline(String system, String timeline, long lsn) {
    /** Throws a {@link SnapshotNeeded} if another one answers. */
    void check(SlotSession.Server server, String slot) {
      String left =
          ". If the former one still has the slot " + slot + ", `composite slots` drops it";
      if (!system.equals(server.system())) {
        throw new SnapshotNeeded("the connection leads to another server" + left);
      }
      if (!timeline.equals(server.timeline())) {
        throw new SnapshotNeeded("the server was restored, or a standby has taken over" + left);
      }
    }
  }

  /** What tells a transaction from any other, also from one at the same place in another log. */
  record LastTransaction(long lsn, long microseconds, int transaction) {}

  record Stored(
      String lsn, String outline, @Nullable Timeline origin, @Nullable LastTransaction last) {}

  static LogPosition parse(String text) {
    if (!text.startsWith("{")) {
      String[] parts = text.split(" ", 2);
      return new LogPosition(LogSequenceNumber.valueOf(parts[0]), parts[1], null, null);
    }
    Stored stored = Json.read(text, Stored.class);
    return new LogPosition(
        LogSequenceNumber.valueOf(stored.lsn()), stored.outline(), stored.origin(), stored.last());
  }

  static String outlineOf(Map<String, String> parts) {
    Map<String, Value> hashed = new TreeMap<>();
    parts.forEach(
        (name, part) -> hashed.put(name, Value.of(Keys.sha256(part).substring(0, HASH_DIGITS))));
    return ValueJson.object(hashed);
  }

  LogPosition at(LogSequenceNumber later) {
    return new LogPosition(later, outline, origin, last);
  }

  LogPosition after(LastTransaction commit) {
    return new LogPosition(lsn, outline, origin, commit);
  }

  /** With one part of another outline, if its own lacks that. */
  LogPosition adopting(String part, String other) {
    Map<String, Value> parts = new TreeMap<>(ValueJson.parseObject(outline));
    parts.putIfAbsent(part, ValueJson.parseObject(other).get(part));
    return new LogPosition(lsn, ValueJson.object(parts), origin, last);
  }

  /** Throws a {@link SnapshotNeeded} that names what differs, if anything does. */
  void checkOutline(String now) {
    if (now.equals(outline)) {
      return;
    }
    Map<String, Value> before = ValueJson.parseObject(outline);
    Map<String, Value> after = ValueJson.parseObject(now);
    String changes =
        Stream.concat(before.keySet().stream(), after.keySet().stream())
            .distinct()
            .filter(part -> !Objects.equals(before.get(part), after.get(part)))
            .map(
                part ->
                    part
                        + (before.containsKey(part)
                            ? after.containsKey(part) ? " changed" : " went"
                            : " came"))
            .collect(joining(", "));
    throw new SnapshotNeeded(Texts.excerpt(changes, Limits.MESSAGE_CHARACTERS));
  }

  @Override
  public String toString() {
    return Json.write(new Stored(lsn.asString(), outline, origin, last));
  }
}
