package dev.composite.store.reviews;

import dev.composite.store.StatementBatch;
import dev.composite.store.rows.StagedChanges;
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

  public long countAmong(StagedChanges.KeyQuery keys) {
    String sql =
        "SELECT count(*) FROM (%s) AS going JOIN reviewed_rows ON table_id = :table AND row_key ="
            + " item_key";
    return handle
        .createQuery(sql.formatted(keys.sql()))
        .bindMap(keys.arguments())
        .mapTo(Long.class)
        .one();
  }

  public void replace(StagedChanges.KeyQuery keys) {
    clear();
    update("INSERT INTO reviewed_rows SELECT :table, item_key FROM (%s) AS going", keys);
  }

  public void retain(StagedChanges.KeyQuery keys) {
    update(
        """
        DELETE FROM reviewed_rows WHERE table_id = :table AND row_key IN
          (SELECT row_key FROM reviewed_rows WHERE table_id = :table EXCEPT %s)
        """,
        keys);
  }

  void clear() {
    handle.execute("DELETE" + OF_TABLE, tableId);
  }

  private void update(String sql, StagedChanges.KeyQuery keys) {
    handle.createUpdate(sql.formatted(keys.sql())).bindMap(keys.arguments()).execute();
  }
}
