package dev.composite.console.api;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.databind.util.RawValue;
import dev.composite.config.value.Json;
import dev.composite.host.reply.RowExport;
import dev.composite.store.rows.RowPages;
import dev.composite.store.rows.StoredRow;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A page of a table's rows or changes. A table that has never been built has an empty one. */
final class PageReplies {
  record Envelope(String id, long version, List<String> columns, @Nullable String next) {}

  record Rows(@JsonUnwrapped Envelope page, long total, List<RawValue> rows, List<String> keys) {}

  record Changed(@JsonUnwrapped Envelope page, List<Change> changes) {}

  record Change(
      String op, String key, long version, RawValue row, List<String> contributingSources) {
    Change(StoredRow stored, RawValue row) {
      this(
          stored.isRemoved() ? "remove" : "upsert",
          stored.key(),
          stored.version(),
          row,
          List.of(Json.read(stored.contributingSources(), String[].class)));
    }
  }

  private PageReplies() {}

  static Rows rows(String id, Optional<RowPages.Page> page, Cursor cursor) {
    List<Change> rows = changes(id, page, cursor).changes();
    return new Rows(
        envelope(id, page, cursor),
        page.map(found -> found.table().rows()).orElse(0L),
        rows.stream().map(Change::row).toList(),
        rows.stream().map(Change::key).toList());
  }

  static Changed changes(String id, Optional<RowPages.Page> page, Cursor cursor) {
    Envelope envelope = envelope(id, page, cursor);
    List<Change> changes = new ArrayList<>();
    for (RowPages.Row row : page.map(RowPages.Page::rows).orElse(List.of())) {
      changes.add(new Change(row.stored(), RowExport.object(envelope.columns(), row.values())));
    }
    return new Changed(envelope, changes);
  }

  private static Envelope envelope(String id, Optional<RowPages.Page> page, Cursor cursor) {
    page.ifPresent(found -> cursor.checkKept(found.table()));
    String next = page.filter(RowPages.Page::more).map(cursor::after).orElse(null);
    long version = page.map(found -> found.table().version()).orElse(0L);
    return new Envelope(id, version, page.map(RowPages.Page::columns).orElse(List.of()), next);
  }
}
