package dev.composite.store;

import dev.composite.config.table.Finding;
import dev.composite.config.table.Json;
import dev.composite.config.table.TableRow;
import dev.composite.config.table.TableState;
import java.time.Instant;
import org.jdbi.v3.core.Handle;

/** The transaction that publishes one window. */
final class Commit {
  private final Handle handle;
  private final StoredComposite before;
  private final Publisher.Window window;
  private final TableState state;
  private final Instant now;

  Commit(Handle handle, StoredComposite before, Publisher.Window window, Instant now) {
    this.handle = handle;
    this.before = before;
    this.window = window;
    this.state = stateAfter(before, window);
    this.now = now;
  }

  /** While rows are held, the published ones keep their columns. */
  static TableState stateAfter(StoredComposite before, Publisher.Window window) {
    TableState ruled = window.state();
    TableState published = before.state();
    return window.releasesRows()
        ? ruled
        : new TableState(
            ruled.status(), published.layout(), ruled.findings(), published.auditedFields());
  }

  void apply(Lane<TableRow> rows, Lane<Finding> findings) {
    StoredComposite.Lineage lineage = before.lineage();
    if (window.releasesFindings()) {
      findings.drain(
          handle,
          window.cut(),
          !lineage.findingsLevelled(),
          batch -> FindingWriter.write(handle, before.tableId(), batch, now));
    }
    boolean isBuild = window.releasesRows() && !lineage.rowsLevelled();
    // From the clock, so that versions go on rising in a target after the store is lost or
    // restored.
    long nextVersion = Math.max(before.version() + 1, now.toEpochMilli());
    RowMerger merger = new RowMerger(handle, before, state.layout(), nextVersion, now);
    if (window.releasesRows()) {
      rows.drain(handle, window.cut(), isBuild, merger::merge);
    }
    Changes changes = merger.changes();
    boolean newVersion =
        isBuild || !changes.equals(Changes.NONE) || !state.layout().equals(before.state().layout());
    long version = newVersion ? nextVersion : before.version();
    long rowCount = before.rows() + changes.inserted() - changes.removed();

    History history = new History(handle, before.tableId());
    history.auditFields(before.state().auditedFields(), state.auditedFields(), version, now);
    if (newVersion || state.status() != before.state().status()) {
      History.Kind published = isBuild ? History.Kind.BUILD : History.Kind.WINDOW;
      history.add(
          new History.Entry(
              now,
              newVersion ? published : History.Kind.STATUS,
              state.status(),
              version,
              rowCount,
              changes));
    }
    handle.execute(
        """
        UPDATE composites
        SET state = ?, version = ?, row_count = ?, last_cut = ?, rows_levelled = ?,
            findings_levelled = ?, loading = ?, revision = revision + 1
        WHERE table_id = ?
        """,
        Json.write(state),
        version,
        rowCount,
        window.cut(),
        lineage.rowsLevelled() || window.releasesRows(),
        lineage.findingsLevelled() || window.releasesFindings(),
        before.loading() && !window.endsLoading(),
        before.tableId());
  }
}
