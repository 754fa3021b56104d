package dev.composite.job.log;

import dev.composite.config.value.Schema;
import dev.composite.job.fetch.Fetch;
import dev.composite.job.fetch.FetchEvent;
import dev.composite.job.fetch.Position;
import dev.composite.operators.flow.Batch;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Makes the fetches of one log, whose sources all have the same cursor.
 *
 * @param sources each table's source, by its index in the plan
 * @param schemas each table's
 */
record LogFetches(List<Integer> sources, List<Schema> schemas, Path scratch) {
  SpooledLogEvents newSpool() {
    return new SpooledLogEvents(sources, scratch);
  }

  /** All the rows. They may take many windows, and a restore in between needs a new snapshot. */
  Fetch<Batch> snapshot(List<SpooledLogEvents> parts, String cursor) {
    List<FetchEvent<Batch>> events = new ArrayList<>();
    sources.forEach(source -> events.add(new FetchEvent.BeginRead<>(source, Position.START)));
    events.addAll(parts);
    return committing(events, cursor);
  }

  /** Whole transactions, or none. No source counts as loading, so no barrier falls among them. */
  Fetch<Batch> transactions(SpooledLogEvents changes, String cursor) {
    return committing(changes.isEmpty() ? List.of() : List.of(changes), cursor);
  }

  private Fetch<Batch> committing(List<FetchEvent<Batch>> changes, String cursor) {
    List<FetchEvent<Batch>> events = new ArrayList<>(changes);
    for (int table = 0; table < sources.size(); table++) {
      Position reached = new Position(cursor, 0, true, schemas.get(table));
      events.add(new FetchEvent.CommitRead<>(sources.get(table), reached));
    }
    return new Fetch<>(events);
  }
}
