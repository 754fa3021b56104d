package dev.composite.store.reviews;

import dev.composite.store.Inserts;
import dev.composite.store.StatementBatch;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;

/**
 * The published rows that a table's open review has said all along would be removed. A count alone
 * cannot tell them from as many others.
 */
public record ReviewedRows(Handle handle, long tableId) {
  private static final String OF_TABLE = " FROM reviewed_rows WHERE table_id = ?";

  public boolean has(String key) {
    return StatementBatch.exists(handle, "SELECT 1" + OF_TABLE + " AND row_key = ?", tableId, key);
  }

  public long count() {
    return handle.select("SELECT count(*)" + OF_TABLE, tableId).mapTo(Long.class).one();
  }

  public long countAmong(Stream<String> keys) {
    long count = 0;
    for (Iterator<List<String>> pages = StatementBatch.pages(keys); pages.hasNext(); ) {
      List<String> page = pages.next();
      String among = " AND row_key IN " + StatementBatch.placeholders(page.size());
      count +=
          handle
              .select("SELECT count(*)" + OF_TABLE + among, StatementBatch.arguments(page, tableId))
              .mapTo(Long.class)
              .one();
    }
    return count;
  }

  public void replace(Stream<String> keys) {
    clear();
    try (Inserts inserts = new Inserts(handle, "INSERT INTO reviewed_rows VALUES <rows>")) {
      keys.forEach(key -> inserts.add(tableId, key));
    }
  }

  /** Forgets all but some keys, which are in order. */
  public void retain(Stream<String> keys) {
    String deleteAfter = "DELETE" + OF_TABLE + " AND row_key > ?";
    String after = "";
    for (Iterator<List<String>> pages = StatementBatch.pages(keys); pages.hasNext(); ) {
      List<String> page = pages.next();
      String last = page.get(page.size() - 1);
      String others =
          " AND row_key < ? AND row_key NOT IN " + StatementBatch.placeholders(page.size());
      handle.execute(deleteAfter + others, StatementBatch.arguments(page, tableId, after, last));
      after = last;
    }
    handle.execute(deleteAfter, tableId, after);
  }

  void clear() {
    handle.execute("DELETE" + OF_TABLE, tableId);
  }
}
