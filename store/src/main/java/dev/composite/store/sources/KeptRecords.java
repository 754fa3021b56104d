package dev.composite.store.sources;

import dev.composite.config.value.Keys;
import dev.composite.store.Batch;
import dev.composite.store.FencedException;
import dev.composite.store.JobScope;
import dev.composite.store.Session;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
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
  static final String MARK =
      """
      INSERT INTO kept_files VALUES (?, ?, ?, ?)
      ON CONFLICT (table_id, source_alias, file_name) DO UPDATE SET fingerprint = excluded.fingerprint
      """;

  /** No source has this alias. Its marks name the attempt that may write each source's records. */
  private static final String READERS = "";

  private static final String OF_SOURCE = " WHERE table_id = ? AND source_alias = ?";
  private static final String REMOVE =
      "UPDATE kept_records SET fields = NULL, problem = NULL, sequence_number = ?" + OF_SOURCE;
  private static final String SELECT =
      "SELECT key_fields, coalesce(long_key, record_key), place, fields, problem, repeated FROM"
          + " kept_records"
          + OF_SOURCE;

  /**
   * A kept record. With neither fields nor a problem it is gone: a row that was deleted, or a bad
   * record whose file has been replaced.
   *
   * @param keyFields what its key is made from; records are kept apart by this
   * @param fields its names and values, as its poller writes them
   * @param repeated whether its read had the key more than once
   */
  public record Kept(
      String keyFields,
      String key,
      String place,
      @Nullable String fields,
      @Nullable String problem,
      boolean repeated) {}

  private final JobScope job;
  private final Session store;
  private final long tableId;
  private final String alias;
  private final String attempt = UUID.randomUUID().toString();
  private long floor;

  /**
   * Fences off the source's earlier readers, even those of this lineage: one that waits for a slow
   * database outlives the attempt that started it.
   */
  public KeptRecords(JobScope job, String alias) {
    this.job = job;
    this.store = Session.of(job.store());
    this.alias = alias;
    this.tableId =
        store.write(
            handle -> {
              long table = job.lock(handle).tableId();
              handle.execute(MARK, table, READERS, alias, attempt);
              return table;
            });
  }

  /**
   * Each file that has been taken in and was still there afterwards, with its fingerprint; or a
   * database's cursor.
   */
  public Map<String, String> marks() {
    return store.read(handle -> marks(handle, alias));
  }

  /** The keys of the records with these key fields, except those that are gone. */
  public List<String> keysUnder(String keyFields) {
    String sql = SELECT + " AND key_fields = ? AND fields IS NOT NULL";
    return store.read(
        handle ->
            handle
                .select(sql, tableId, alias, keyFields)
                .map((row, context) -> read(row).key())
                .list());
  }

  /** Those of some hundred keys that have a record under these key fields, by their key. */
  public Map<String, Kept> find(String keyFields, Collection<String> keys) {
    String sql =
        SELECT + " AND key_fields = ? AND record_key IN (''" + ", ?".repeat(keys.size()) + ")";
    Object[] arguments =
        Stream.concat(Stream.of(tableId, alias, keyFields), keys.stream().map(Keys::published))
            .toArray();
    return store.read(
        handle ->
            handle
                .select(sql, arguments)
                .map((row, context) -> read(row))
                .collect(Collectors.toMap(Kept::key, record -> record)));
  }

  /**
   * Numbers later records above one that a job has applied. A store that was restored would give
   * its numbers out again, and the job would pass over those records.
   */
  public void numberAfter(long sequence) {
    floor = Math.max(floor, sequence);
  }

  /** The number of the latest record; zero if none is kept. */
  public long lastSequence() {
    return store.read(this::lastSequence);
  }

  /**
   * Takes records in, all or nothing: if the work throws, what was kept stays as it was. The fence
   * is passed last, so that a long file does not keep the table's other writers waiting.
   */
  public void takeIn(Consumer<Intake> work) {
    store.update(
        handle -> {
          work.accept(new Intake(handle));
          job.lock(handle);
          if (!attempt.equals(marks(handle, READERS).get(alias))) {
            throw new FencedException();
          }
        });
  }

  /** Visits the records after a sequence number, oldest first, and returns the last number. */
  public long readAfter(long sequence, Consumer<Kept> visitor) {
    String sql = SELECT + " AND sequence_number > ? ORDER BY sequence_number";
    return store.read(
        handle -> {
          handle
              .select(sql, tableId, alias, sequence)
              .map((row, context) -> read(row))
              .forEach(visitor);
          return lastSequence(handle);
        });
  }

  private Map<String, String> marks(Handle handle, String source) {
    return handle
        .select("SELECT file_name, fingerprint FROM kept_files" + OF_SOURCE, tableId, source)
        .map((row, context) -> Map.entry(row.getString(1), row.getString(2)))
        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
  }

  private long lastSequence(Handle handle) {
    String sql = "SELECT coalesce(max(sequence_number), 0) FROM kept_records" + OF_SOURCE;
    return handle.select(sql, tableId, alias).mapTo(Long.class).one();
  }

  private static Kept read(ResultSet row) throws SQLException {
    return new Kept(
        row.getString(1),
        row.getString(2),
        row.getString(3),
        row.getString(4),
        row.getString(5),
        row.getBoolean(6));
  }

  /** Receives a file's records. */
  public interface FileIntake {
    void add(Kept record);

    /** What is kept under a key so far, from this file or an earlier one. */
    Optional<Kept> find(String keyFields, String key);

    /** Every record so far, from this file or an earlier one, is gone. */
    void removeAll();
  }

  /** One transaction that takes records in. */
  public final class Intake {
    private final Handle handle;
    private long sequence;

    private Intake(Handle handle) {
      this.handle = handle;
      this.sequence = Math.max(floor, lastSequence(handle));
    }

    /** Whether the store has lost records since it had this number, as by a restore. */
    public boolean isBehind(long earlier) {
      return lastSequence(handle) < earlier;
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
      handle.execute(sql, ++sequence, tableId, alias, BY_PLACE, name);
    }

    public void addFile(String name, String fingerprint, Consumer<FileIntake> read) {
      forgetFile(name);
      long beforeFile = sequence;
      try (Batch batch = new Batch(handle, UPSERT)) {
        read.accept(
            new FileIntake() {
              @Override
              public void add(Kept record) {
                write(batch, name, record, ++sequence, beforeFile);
              }

              @Override
              public Optional<Kept> find(String keyFields, String key) {
                batch.flush();
                return handle
                    .select(
                        SELECT + " AND key_fields = ? AND record_key = ?",
                        tableId,
                        alias,
                        keyFields,
                        Keys.published(key))
                    .map((row, context) -> read(row))
                    .findOne();
              }

              @Override
              public void removeAll() {
                batch.flush();
                handle.execute(
                    REMOVE + " AND (fields IS NOT NULL OR problem IS NOT NULL)",
                    ++sequence,
                    tableId,
                    alias);
              }
            });
      }
      mark(name, fingerprint);
    }

    /**
     * Puts another reading of a file that has been taken in in the place of the first, among the
     * same earlier and later batches. It starts at the first record that is still kept from that
     * file: what is kept from before there may be of an earlier file with the same name.
     */
    public void reviseFile(String name, String fingerprint, Consumer<Consumer<Kept>> read) {
      try (Batch batch = new Batch(handle, UPSERT + UNLESS_LATER)) {
        read.accept(new Revision(name, batch));
      }
      mark(name, fingerprint);
    }

    private final class Revision implements Consumer<Kept> {
      private static final String OF_FILE = OF_SOURCE + " AND file_name = ?";

      private final String file;
      private final Batch batch;
      private boolean isFirst = true;

      /** The last of the first reading's numbers, which all records get; zero until it starts. */
      private long number;

      Revision(String file, Batch batch) {
        this.file = file;
        this.batch = batch;
      }

      @Override
      public void accept(Kept record) {
        if (number == 0) {
          // No record has the number before a file's first, so this reaches no earlier file.
          numberOf(record).ifPresent(own -> startAt(isFirst ? own - 1 : own));
          isFirst = false;
        }
        if (number > 0) {
          write(batch, file, record, number, number - 1);
        }
      }

      private Optional<Long> numberOf(Kept record) {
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
    public void addRows(List<Kept> rows, long beforeRead) {
      try (Batch batch = new Batch(handle, UPSERT + IF_CHANGED)) {
        rows.forEach(row -> write(batch, "", row, ++sequence, beforeRead));
      }
    }

    public void mark(String name, String value) {
      handle.execute(MARK, tableId, alias, name, value);
    }

    private void write(Batch batch, String file, Kept record, long number, long beforeRead) {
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
}
