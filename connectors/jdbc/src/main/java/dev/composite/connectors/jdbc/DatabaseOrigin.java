package dev.composite.connectors.jdbc;

import static java.util.Objects.requireNonNullElse;

import dev.composite.config.connection.NamedConnection;
import dev.composite.config.definition.ReadMode;
import dev.composite.config.plan.SourceContext;
import dev.composite.config.value.Value;
import dev.composite.spi.DeclaredKeys;
import dev.composite.spi.RecordSink;
import dev.composite.spi.RecordSource;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A table or a query.
 *
 * @param table nothing if there is a query
 * @param cursorField {@code updatedAt}, by the database's name for it; nothing for a whole read
 * @param key it only names a bad record's place
 * @param transaction null in a plan, and for a read that has one of its own
 */
record DatabaseOrigin(
    NamedConnection connection,
    String table,
    String query,
    String cursorField,
    Duration lookback,
    List<String> key,
    Reading reading,
    boolean isLog,
    @Nullable SharedTransaction transaction)
    implements RecordSource {
  static final String LOOKBACK = "How far behind its cursor a database is read again.";
  private static final Duration USUAL_LOOKBACK = Duration.ofMinutes(1);

  static DatabaseOrigin of(
      String table, String query, @Nullable Duration lookback, SourceContext source) {
    Reading reading = source.reading();
    if (!reading.changes() && lookback != null) {
      source.checks().noEffect("lookback", "a whole read");
    }
    String column = reading.changes() ? source.cursorField() : "";
    NamedConnection connection = source.connection();
    boolean isLog =
        source.readMode().equals(Optional.of(ReadMode.LOG))
            && query.isEmpty()
            && mayBePostgres(connection);
    return new DatabaseOrigin(
        connection,
        table,
        query,
        column,
        requireNonNullElse(lookback, USUAL_LOOKBACK),
        source.key(),
        reading,
        isLog,
        null);
  }

  DatabaseOrigin in(SharedTransaction shared) {
    return new DatabaseOrigin(
        connection, table, query, cursorField, lookback, key, reading, isLog, shared);
  }

  @Override
  public String location() {
    return connection.name() + (table.isEmpty() ? " query" : "." + table);
  }

  @Override
  public void read(RecordSink sink) {
    TableRecords.read(this, records -> records.readAll(sink));
  }

  @Override
  public void readFields(RecordSink sink) {
    TableRecords.read(this, records -> records.readHeader(sink));
  }

  /** Earlier releases kept the text of the columns that now have a decoder. */
  @Override
  public Map<String, Function<String, Value>> corrections() {
    Map<String, Function<String, Value>> corrections = new HashMap<>();
    Map<String, Decoder> decoders = new HashMap<>();
    TableRecords.read(this, records -> decoders.putAll(records.columns().decoders()));
    decoders.forEach((column, decoder) -> corrections.put(column, decoder.fromText()));
    return corrections;
  }

  @Override
  public DeclaredKeys declaredKeys() {
    return table.isEmpty() ? DeclaredKeys.NONE : TableKeys.of(connection, table);
  }

  /** Until it is told the time, every row's is in the future, and so does not move it on. */
  @Override
  public Cursor cursorAt(String saved) {
    return new TableCursor(saved, this, Instant.EPOCH);
  }

  private static boolean mayBePostgres(NamedConnection connection) {
    return !connection
        .definition()
        .settings()
        .subject()
        .matches("(?s)jdbc:(mariadb|mysql|sqlite):.*");
  }
}
