package dev.composite.console.http;

import dev.composite.host.reply.EntryPage;
import dev.composite.host.reply.RowExport;
import dev.composite.host.workspace.ReviewAnswer;
import dev.composite.host.workspace.Summary;
import dev.composite.host.workspace.Tables;
import dev.composite.store.reviews.Review;
import dev.composite.store.rows.PublishedRows;
import java.io.IOException;
import java.io.Writer;
import java.util.List;

/** What a page and the API ask of a table in the same words. */
public record TableRequest(Tables tables, Request request) {
  public void downloadCsv(boolean withByteOrderMark) throws IOException {
    String id = request.id();
    tables.definitions().find(id);
    boolean raw = request.flag("raw");
    PublishedRows.TableReader<Writer> export =
        (columns, count, rows) -> {
          Writer output = request.downloadCsv(id);
          if (!columns.isEmpty()) {
            if (withByteOrderMark) {
              RowExport.writeByteOrderMark(output);
            }
            RowExport.writeCsv(columns, rows.map(PublishedRows.PublishedRow::values), raw, output);
          }
          return output;
        };
    tables.readRows(id, request.rowQuery(), export).flush();
  }

  public List<EntryPage> entryPages(Summary table) {
    int page = (int) request.number("page", 1, 1, Integer.MAX_VALUE);
    String code = request.context().pathParam("code");
    return tables.entryPages(table, code, request.query("source"), request.query("column"), page);
  }

  public Review review() {
    return tables.review(request.id(), request.pathNumber("number"));
  }

  public Review decide(Review.Ruling ruling, String reason) {
    return tables.decide(
        request.id(), review().number(), new ReviewAnswer(ruling, request.caller().name(), reason));
  }
}
