package dev.composite.job.poll;

import static java.util.Objects.requireNonNullElse;

import dev.composite.config.connection.NamedConnection;
import dev.composite.config.connection.ResolvedConnection;
import dev.composite.config.value.Keys;
import dev.composite.spi.Ancestry;
import dev.composite.spi.RecordSource;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A source's cursor, and what it is a cursor of. It is stored as JSON. The hashes leave every
 * secret out, so they betray none, and a new password changes neither.
 *
 * @param database the hash of the server and the database
 * @param reading the hash of all else that decides which rows are read, and how they are kept
 * @param fields those that the source declared when its kept rows were read
 * @param mixed whether an earlier release has kept rows from another database among them
 * @param connection the hash of the connection's settings; null from an earlier release
 * @param landmark the latest row, by the name that is stored; null until a read has had a row with
 *     a time
 * @param forgotten the sequence number at which all kept rows were last forgotten, or 0
 */
record CursorState(
    String database,
    String reading,
    String cursor,
    List<String> fields,
    boolean mixed,
    @Nullable String connection,
    Ancestry ancestry,
    @Nullable LatestRow landmark,
    long forgotten) {
  CursorState {
    ancestry = requireNonNullElse(ancestry, Ancestry.UNKNOWN);
  }

  /** Before the first row of what the connection points at now. */
  static CursorState beginningOf(RecordSource origin, String keyRecipe) {
    Optional<ResolvedConnection> connection =
        Optional.ofNullable(origin.connection()).map(NamedConnection::resolve);
    List<Object> reading =
        List.of(
            connection.map(ResolvedConnection::identity),
            origin.reading().settings().values(),
            keyRecipe,
            origin.reading().zone(),
            origin.cursorField());
    return new CursorState(
        Keys.sha256(connection.map(ResolvedConnection::server).orElse("")),
        Keys.sha256(reading.toString()),
        "",
        List.of(),
        false,
        Keys.sha256(connection.map(ResolvedConnection::identity).orElse("")),
        Ancestry.UNKNOWN,
        null,
        0);
  }

  /** Whether the connection may point at another database than it did for a saved cursor. */
  boolean hasMovedFrom(CursorState saved) {
    return !reading.equals(saved.reading)
        && (!database.equals(saved.database)
            || (saved.connection != null && !saved.connection.equals(connection)));
  }

  /** Goes on from a saved cursor, if that is of the same reading. */
  CursorState resuming(CursorState saved) {
    CursorState from = reading.equals(saved.reading) ? saved : this;
    return new CursorState(
        database,
        reading,
        from.cursor,
        from.fields,
        saved.mixed,
        connection,
        from.ancestry,
        from.landmark,
        saved.forgotten);
  }

  CursorState at(String reached, List<String> declared) {
    return new CursorState(
        database, reading, reached, declared, mixed, connection, ancestry, landmark, forgotten);
  }

  CursorState knowing(Ancestry told, @Nullable LatestRow latest) {
    return new CursorState(
        database, reading, cursor, fields, mixed, connection, told, latest, forgotten);
  }

  /** Before the first row again. */
  CursorState rewound() {
    return at("", List.of()).knowing(Ancestry.UNKNOWN, null);
  }

  CursorState havingForgottenAt(long sequence) {
    return new CursorState(
        database, reading, "", List.of(), false, connection, Ancestry.UNKNOWN, null, sequence);
  }
}
