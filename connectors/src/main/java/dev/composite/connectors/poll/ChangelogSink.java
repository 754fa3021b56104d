package dev.composite.connectors.poll;

import dev.composite.config.value.FieldNames;
import dev.composite.config.value.FieldType;
import dev.composite.connectors.debezium.DebeziumEvents;
import dev.composite.connectors.debezium.RowChange;
import dev.composite.connectors.record.RawRecord;
import dev.composite.connectors.record.RecordShaper;
import dev.composite.connectors.record.RecordSink;
import dev.composite.connectors.record.Unavailable;
import dev.composite.store.KeptRecords;
import java.time.ZoneId;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Applies a file's Debezium events to the records that are kept. */
final class ChangelogSink implements RecordSink {
  private final RecordShaper shaper;
  private final DebeziumEvents events;
  private final KeptSource kept;
  private final KeptRecords.FileIntake records;
  private final RecordSink rows;

  /** Rows, and events that cannot be applied, go on to the given sink. */
  ChangelogSink(
      RecordShaper shaper,
      ZoneId zone,
      KeptSource kept,
      KeptRecords.FileIntake records,
      RecordSink rows) {
    this.shaper = shaper;
    this.events = new DebeziumEvents(shaper, zone);
    this.kept = kept;
    this.records = records;
    this.rows = rows;
  }

  @Override
  public void header(String source, FieldNames fields, Map<String, FieldType> types) {
    rows.header(source, fields, types);
  }

  @Override
  public boolean record(RawRecord event) {
    RowChange change = events.decode(event);
    Optional<String> oldKey = Optional.ofNullable(change.before()).flatMap(shaper::keyOf);
    if (change.after() != null) {
      return upsert(change.after(), oldKey);
    }
    if (change.kind() == RowChange.Kind.DELETE && oldKey.isEmpty()) {
      return rows.record(RawRecord.bad(event.place(), RowChange.DELETE_WITHOUT_KEY));
    }
    oldKey.map(kept::removal).ifPresent(records::add);
    return true;
  }

  private boolean upsert(RawRecord after, Optional<String> oldKey) {
    Optional<String> key = shaper.keyOf(after);
    RawRecord whole = after;
    if (Unavailable.isIn(after)) {
      // In a replay the old key has gone already, and the new one has the values.
      whole =
          Stream.concat(oldKey.stream(), key.stream())
              .flatMap(
                  earlier ->
                      records.find(kept.keyRecipe(), earlier).flatMap(kept::restore).stream())
              .findFirst()
              .map(earlier -> Unavailable.filledFrom(earlier, after))
              .orElse(after);
    }
    if (key.isPresent() && !oldKey.equals(key)) {
      oldKey.map(kept::removal).ifPresent(records::add);
    }
    return rows.record(whole);
  }
}
