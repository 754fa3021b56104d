package dev.composite.job.poll;

import dev.composite.config.table.RowReader;
import dev.composite.config.table.TableLayout;
import dev.composite.config.value.Decimals;
import dev.composite.config.value.FieldNames;
import dev.composite.config.value.Keys;
import dev.composite.config.value.Value;
import dev.composite.job.fetch.Position;
import dev.composite.job.record.RecordShaper;
import dev.composite.job.record.ShapedRecord;
import dev.composite.operators.flow.SourceContent;
import dev.composite.spi.ConnectorException;
import dev.composite.spi.RawRecord;
import dev.composite.store.Store;
import dev.composite.store.StoredComposite;
import dev.composite.store.log.KeyRange;
import dev.composite.store.rows.LatestRows;
import dev.composite.store.rows.PublishedRows;
import dev.composite.store.rows.StoredRow;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.flink.api.connector.source.Boundedness;

/**
 * Reads another composite from the store: whole at first and after it is rebuilt, and otherwise the
 * rows whose version has risen. With a {@code key} of its own, the source is always read whole.
 */
record CompositePoller(PolledSource polled, String upstream, Store store, SchemaDriftGuard guard)
    implements Poller {
  @Override
  public Optional<Read> poll(Position position, PollOutput output) {
    return PublishedRows.readLatest(store, upstream, latest -> read(latest, position, output))
        .orElseThrow(this::notBuilt);
  }

  @Override
  public void close() {
    store.close();
  }

  private Optional<Read> read(LatestRows latest, Position position, PollOutput output) {
    StoredComposite composite = latest.table();
    if (composite.version() == 0) {
      boolean held = composite.state().status().isHeld();
      if ((composite.loading() || held) && polled.options().boundedness() != Boundedness.BOUNDED) {
        return Optional.empty();
      }
      throw held ? heldForReview() : notBuilt();
    }
    TableLayout layout = composite.state().layout();
    String epoch =
        composite.run().id() + "/" + Keys.sha256(layout.names().toString()) + "/" + RULES + "/";
    String cursor = epoch + composite.version();
    // A store that was restored has older rows than were read from it, until its job has mended it.
    // One with the very version is read again only if the rules have changed.
    long firstDue =
        !position.loaded() ? 0 : versionOf(position) + (position.cursor().contains(RULES) ? 1 : 0);
    if (composite.version() < firstDue
        || (composite.hasLostVersions() && polled.options().boundedness() != Boundedness.BOUNDED)) {
      return Optional.empty();
    }
    boolean whole =
        !position.loaded()
            || !position.cursor().startsWith(epoch)
            || versionOf(position) < composite.prunedVersion()
            || !polled.source().shaping().key().isEmpty();
    RecordShaper shaper = guard.newShaper();
    FieldNames fields = new FieldNames(layout.names());
    shaper.seeHeader(upstream, fields, layout.types());
    RowReader cells = new RowReader(layout);
    try (Stream<StoredRow> rows =
        latest.changesAfter(whole ? 0 : versionOf(position), KeyRange.ALL)) {
      rows.forEach(
          row -> {
            Supplier<String> place = () -> upstream + " row " + Keys.labelOfPublished(row.key());
            List<Value> values =
                cells.valuesWithStandIns(row.cells()).stream().map(Decimals::ofPublished).toList();
            RawRecord record = new RawRecord(place, fields, values, null);
            add(row, record, shaper, whole, output);
          });
    }
    return Optional.of(new Read(cursor, shaper.schema(), whole));
  }

  /**
   * Without a key of its own, even a bad row goes under its identity, which is how it is later
   * replaced.
   */
  private void add(
      StoredRow row, RawRecord record, RecordShaper shaper, boolean whole, PollOutput output) {
    String identity = row.key().startsWith("[") ? row.key() : Keys.of(List.of(Value.of(row.key())));
    ShapedRecord shaped =
        row.isRemoved()
            ? new ShapedRecord(identity, true, SourceContent.NOTHING)
            : shaper.shape(record, identity);
    shaper.refuseIfBad(shaped.content());
    if (!whole || !shaped.content().equals(SourceContent.NOTHING)) {
      output.add(
          polled.source().shaping().key().isEmpty() ? identity : shaped.key(), shaped.content());
      polled.metrics().read().inc();
    }
  }

  private static long versionOf(Position position) {
    return Long.parseLong(position.cursor().substring(position.cursor().lastIndexOf('/') + 1));
  }

  private ConnectorException notBuilt() {
    return ConnectorException.misconfigured(
        "The composite `"
            + upstream
            + "` has published nothing yet. Build it; if it fails, its own activity says why.");
  }

  private ConnectorException heldForReview() {
    return ConnectorException.misconfigured(
        "The first rows of the composite `"
            + upstream
            + "` are held by a review. Decide that, or mend its data.");
  }
}
