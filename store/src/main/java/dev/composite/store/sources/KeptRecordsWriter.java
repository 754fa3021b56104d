package dev.composite.store.sources;

import static dev.composite.store.sources.KeptRecords.MARK;
import static dev.composite.store.sources.KeptRecords.OF_SOURCE;
import static dev.composite.store.sources.KeptRecords.SELECT;

import dev.composite.config.value.Keys;
import dev.composite.store.StatementBatch;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jdbi.v3.core.Handle;

/** One transaction that writes {@link KeptRecords}. */
public final class KeptRecordsWriter {
  private static final String UPSERT =
      """
      INSERT INTO kept_records (table_id, source_alias, key_fields, record_key, long_key,
        sequence_number, file_name, place, fields, problem, repeated)
      VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, FALSE)
      ON CONFLICT (table_id, source_alias, key_fields, record_key) DO UPDATE
      SET repeated = kept_records.sequence_number > ?, sequence_number = excluded.sequence_number,
        file_name = excluded.file_name, place = excluded.place, fields = excluded.fields,
        problem = excluded.problem
      """;
  private static final String UNLESS_LATER =
      " WHERE kept_records.sequence_number <= excluded.sequence_number";
  private static final String IF_CHANGED =
      " WHERE kept_records.fields IS DISTINCT FROM excluded.fields";
  private static final String REMOVE =
      "UPDATE kept_records SET fields = NULL, problem = NULL, sequence_number = ?" + OF_SOURCE;

  private final Handle handle;
  private final long tableId;
  private final String alias;
  private long sequence;

  KeptRecordsWriter(Handle handle, long tableId, String alias, long floor) {
    this.handle = handle;
    this.tableId = tableId;
    this.alias = alias;
    this.sequence = Math.max(floor, KeptRecords.lastSequence(handle, tableId, alias));
  }

  /** Whether the store has lost records since it had this number, as by a restore. */
  public boolean isBehind(long earlier) {
    return KeptRecords.lastSequence(handle, tableId, alias) < earlier;
  }

  public void forgetEverything() {
    handle.execute("DELETE FROM kept_records" + OF_SOURCE, tableId, alias);
    handle.execute("DELETE FROM kept_files" + OF_SOURCE, tableId, alias);
  }

  /** The file's rows stay. Its bad records go, since nobody can mend them any more. */
  public void forgetFile(String name) {
    handle.execute(
        "DELETE FROM kept_files" + OF_SOURCE + " AND file_name = ?", tableId, alias, name);
    String sql = REMOVE + " AND key_fields = ? AND file_name = ?";
    handle.execute(sql, ++sequence, tableId, alias, KeptRecord.BY_PLACE, name);
  }

  public void addFile(String name, String fingerprint, Consumer<FileRecordWriter> read) {
    forgetFile(name);
    try (StatementBatch batch = new StatementBatch(handle, UPSERT)) {
      read.accept(new FileRecordWriter(name, batch));
    }
    mark(name, fingerprint);
  }

  /** Receives a file's records. */
  public final class FileRecordWriter {
    private final String file;
    private final StatementBatch batch;
    private final long beforeFile = sequence;

    private FileRecordWriter(String file, StatementBatch batch) {
      this.file = file;
      this.batch = batch;
    }

    public void add(KeptRecord record) {
      write(batch, file, record, ++sequence, beforeFile);
    }

    /** What is kept under a key so far, from this file or an earlier one. */
    public Optional<KeptRecord> find(String keyFields, String key) {
      batch.flush();
      String sql = SELECT + " AND key_fields = ? AND record_key = ?";
      return KeptRecords.select(handle, sql, tableId, alias, keyFields, Keys.published(key))
          .findOne();
    }

    /** Every record so far, from this file or an earlier one, is gone. */
    public void removeAll() {
      batch.flush();
      String sql = REMOVE + " AND (fields IS NOT NULL OR problem IS NOT NULL)";
      handle.execute(sql, ++sequence, tableId, alias);
    }
  }

  /**
   * Puts another reading of a file that has been taken in in the place of the first, among the same
   * earlier and later batches. It starts at the first record that is still kept from that file:
   * what is kept from before there may be of an earlier file with the same name.
   */
  public void reviseFile(String name, String fingerprint, Consumer<Consumer<KeptRecord>> read) {
    try (StatementBatch batch = new StatementBatch(handle, UPSERT + UNLESS_LATER)) {
      read.accept(new FileRevision(name, batch));
    }
    mark(name, fingerprint);
  }

  private final class FileRevision implements Consumer<KeptRecord> {
    private static final String OF_FILE = OF_SOURCE + " AND file_name = ?";

    private final String file;
    private final StatementBatch batch;
    private boolean isFirst = true;

    /** The last of the first reading's numbers, which all records get; zero until it starts. */
    private long number;

    FileRevision(String file, StatementBatch batch) {
      this.file = file;
      this.batch = batch;
    }

    @Override
    public void accept(KeptRecord record) {
      if (number == 0) {
        // No record has the number before a file's first, so this reaches no earlier file.
        numberOf(record).ifPresent(own -> startAt(isFirst ? own - 1 : own));
        isFirst = false;
      }
      if (number > 0) {
        write(batch, file, record, number, number - 1);
      }
    }

    private Optional<Long> numberOf(KeptRecord record) {
      String sql =
          "SELECT sequence_number FROM kept_records"
              + OF_FILE
              + " AND key_fields = ? AND record_key = ? AND fields IS NOT NULL";
      return handle
          .select(sql, tableId, alias, file, record.keyFields(), Keys.published(record.key()))
          .mapTo(Long.class)
          .findOne();
    }

    private void startAt(long first) {
      String rest = " FROM kept_records" + OF_FILE + " AND sequence_number >= ?";
      number =
          handle
              .select("SELECT max(sequence_number)" + rest, tableId, alias, file, first)
              .mapTo(Long.class)
              .one();
      handle.execute("DELETE" + rest, tableId, alias, file, first);
    }
  }

  /**
   * Adds rows of a database. One that is read again as it was changes nothing.
   *
   * @param beforeRead the last sequence number from before the read that these are part of
   */
  public void addRows(List<KeptRecord> rows, long beforeRead) {
    try (StatementBatch batch = new StatementBatch(handle, UPSERT + IF_CHANGED)) {
      rows.forEach(row -> write(batch, "", row, ++sequence, beforeRead));
    }
  }

  public void mark(String name, String value) {
    handle.execute(MARK, tableId, alias, name, value);
  }

  private void write(
      StatementBatch batch, String file, KeptRecord record, long number, long beforeRead) {
    String indexed = Keys.published(record.key());
    batch.add(
        tableId,
        alias,
        record.keyFields(),
        indexed,
        indexed.equals(record.key()) ? null : record.key(),
        number,
        file,
        record.place(),
        record.fields(),
        record.problem(),
        beforeRead);
  }
}
