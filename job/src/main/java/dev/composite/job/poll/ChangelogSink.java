package dev.composite.job.poll;

import static java.util.Objects.requireNonNull;

import dev.composite.config.value.FieldNames;
import dev.composite.config.value.FieldType;
import dev.composite.job.debezium.BeforeImage;
import dev.composite.job.debezium.DebeziumEvents;
import dev.composite.job.debezium.RowChange;
import dev.composite.job.record.RecordShaper;
import dev.composite.spi.RawRecord;
import dev.composite.spi.RecordSink;
import dev.composite.spi.connect.Unavailable;
import dev.composite.store.sources.KeptRecord;
import dev.composite.store.sources.KeptRecordsWriter;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Applies a file's Debezium events to the records that are kept.
 *
 * @param rows it gets the rows, and the events that cannot be applied
 */
record ChangelogSink(
    DebeziumEvents events,
    RecordShaper shaper,
    KeptSource kept,
    KeptRecordsWriter.FileRecordWriter records,
    RecordSink rows)
    implements RecordSink {
  @Override
  public void header(String source, FieldNames fields, Map<String, FieldType> types) {
    rows.header(source, fields, types);
  }

  @Override
  public boolean record(RawRecord event) {
    RowChange change = events.decode(event);
    switch (change.kind()) {
      case CREATE, UPDATE -> upsert(requireNonNull(change.after()), change.before());
      case DELETE -> delete(event, change.before());
      case TRUNCATE -> records.removeAll();
      case TOMBSTONE, IGNORED -> {}
    }
    return true;
  }

  private void delete(RawRecord event, BeforeImage before) {
    Optional<String> key = oldKey(before);
    if (key.isPresent()) {
      records.add(kept.removal(key.get()));
    } else if (before.key().isEmpty()) {
      report(event, RowChange.DELETE_WITHOUT_KEY);
    } else if (!isReplayedDelete(before)) {
      report(event, RowChange.KEY_IN_DOUBT);
    }
  }

  private void upsert(RawRecord after, BeforeImage before) {
    Optional<String> oldKey = oldKey(before);
    Optional<String> key = shaper.keyOf(after);
    RawRecord whole = after;
    if (Unavailable.isIn(after)) {
      // In a replay the old key has gone already, and the new one has the values.
      whole =
          Stream.concat(oldKey.stream(), key.stream())
              .flatMap(earlier -> stored(earlier).stream())
              .findFirst()
              .map(earlier -> Unavailable.filledFrom(earlier, after))
              .orElse(after);
    }
    if (key.isPresent() && !oldKey.equals(key)) {
      if (oldKey.isPresent()) {
        records.add(kept.removal(oldKey.get()));
      } else if (before.isPresent() && !before.key().equals(key) && stored(key.get()).isEmpty()) {
        report(after, RowChange.KEY_IN_DOUBT); // An update to a new key is a change of key.
      }
    }
    rows.record(whole);
  }

  /** A key that may be a filler counts only if its row agrees with the rest of the image. */
  private Optional<String> oldKey(BeforeImage before) {
    Predicate<RawRecord> agrees = row -> BeforeImage.agrees(before.realPart(), row);
    return before
        .sureKey()
        .or(() -> before.key().filter(key -> stored(key).filter(agrees).isPresent()));
  }

  /** Its key has had a row, and nothing in the image points to another. */
  private boolean isReplayedDelete(BeforeImage before) {
    return before.realPart().values().isEmpty() && before.key().flatMap(this::find).isPresent();
  }

  private Optional<RawRecord> stored(String key) {
    return find(key).flatMap(kept::restore);
  }

  private Optional<KeptRecord> find(String key) {
    return records.find(kept.keyRecipe(), key);
  }

  private void report(RawRecord event, String problem) {
    rows.record(RawRecord.bad(event.place(), problem));
  }
}
