package dev.composite.store;

import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/**
 * What a source that is read by changes has read so far: each key's latest record, as it came, and
 * the files that have been taken in. Sequence numbers let a job read on from where it was.
 */
public final class KeptRecords {
  /** The key fields of a record that has no usable key, and so is known by its place. */
  public static final String BY_PLACE = "";

  private static final String UPSERT =
      """
      INSERT INTO kept_records (table_id, source_alias, key_fields, record_key, sequence_number,
                                file_name, place, fields, problem, repeated)
      VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, FALSE)
      ON CONFLICT (table_id, source_alias, key_fields, record_key) DO UPDATE SET
        repeated = kept_records.sequence_number > ?, sequence_number = excluded.sequence_number,
        file_name = excluded.file_name, place = excluded.place, fields = excluded.fields,
        problem = excluded.problem
      """;
  private static final String OF_SOURCE = " WHERE table_id = ? AND source_alias = ?";

  /**
   * A kept record. With neither fields nor a problem, it was a bad one whose file has been
   * replaced.
   *
   * @param fields a JSON array of each name and its value
   * @param repeated whether its file had the key more than once
   */
  public record Kept(
      String key,
      String place,
      @Nullable String fields,
      @Nullable String problem,
      boolean repeated) {}

  private final Store store;
  private final long tableId;
  private final String alias;

  public KeptRecords(Store store, String id, String alias) {
    this.store = store;
    this.tableId = store.catalog().find(id).orElseThrow(FencedException::new).tableId();
    this.alias = alias;
  }

  /** Each file that has been taken in and was still there afterwards, with its fingerprint. */
  public Map<String, String> files() {
    return store.read(
        handle ->
            handle
                .select("SELECT file_name, fingerprint FROM kept_files" + OF_SOURCE, tableId, alias)
                .map((row, context) -> Map.entry(row.getString(1), row.getString(2)))
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue)));
  }

  /** The number of the latest record; zero if none is kept. */
  public long lastSequence() {
    return store.read(this::lastSequence);
  }

  /** Takes files in, all or nothing: if the work throws, what was kept stays as it was. */
  public void takeIn(Consumer<Intake> work) {
    store.update(handle -> work.accept(new Intake(handle)));
  }

  /** Visits the records after a sequence number, oldest first, and returns the last number. */
  public long readAfter(long sequence, Consumer<Kept> visitor) {
    return store.read(
        handle -> {
          handle
              .select(
                  "SELECT record_key, place, fields, problem, repeated FROM kept_records"
                      + OF_SOURCE
                      + " AND sequence_number > ? ORDER BY sequence_number",
                  tableId,
                  alias,
                  sequence)
              .map(
                  (row, context) ->
                      new Kept(
                          row.getString(1),
                          row.getString(2),
                          row.getString(3),
                          row.getString(4),
                          row.getBoolean(5)))
              .forEach(visitor);
          return lastSequence(handle);
        });
  }

  private long lastSequence(Handle handle) {
    return handle
        .select(
            "SELECT coalesce(max(sequence_number), 0) FROM kept_records" + OF_SOURCE,
            tableId,
            alias)
        .mapTo(Long.class)
        .one();
  }

  /** Receives a file's records, each with the names of the fields that its key is made of. */
  public interface FileIntake {
    void add(String keyFields, Kept record);
  }

  /** One transaction that takes files in. */
  public final class Intake {
    private final Handle handle;
    private long sequence;

    private Intake(Handle handle) {
      this.handle = handle;
      this.sequence = lastSequence(handle);
    }

    public void forgetEverything() {
      handle.execute("DELETE FROM kept_records" + OF_SOURCE, tableId, alias);
      handle.execute("DELETE FROM kept_files" + OF_SOURCE, tableId, alias);
    }

    /** The file's rows stay. Its bad records go, since nobody can mend them any more. */
    public void forgetFile(String name) {
      handle.execute(
          "DELETE FROM kept_files" + OF_SOURCE + " AND file_name = ?", tableId, alias, name);
      handle.execute(
          "UPDATE kept_records SET fields = NULL, problem = NULL, sequence_number = ?"
              + OF_SOURCE
              + " AND key_fields = ? AND file_name = ?",
          ++sequence,
          tableId,
          alias,
          BY_PLACE,
          name);
    }

    public void addFile(String name, String fingerprint, Consumer<FileIntake> read) {
      forgetFile(name);
      long beforeFile = sequence;
      try (Batch batch = new Batch(handle, UPSERT)) {
        read.accept(
            (keyFields, record) ->
                batch.add(
                    tableId,
                    alias,
                    keyFields,
                    record.key(),
                    ++sequence,
                    name,
                    record.place(),
                    record.fields(),
                    record.problem(),
                    beforeFile));
      }
      handle.execute(
          "INSERT INTO kept_files VALUES (?, ?, ?, ?)", tableId, alias, name, fingerprint);
    }
  }
}
