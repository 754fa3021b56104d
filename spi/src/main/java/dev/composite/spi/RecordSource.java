package dev.composite.spi;

import dev.composite.config.plan.Origin;
import dev.composite.config.value.Value;
import java.io.IOException;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * A source that has records with fields, such as a table or a service's report. The runtime calls
 * it from one thread at a time, and uses a read only if it returns. An {@link IOException} counts
 * as a transient {@link ConnectorException}.
 */
public interface RecordSource extends Origin {
  /** How far a source with {@code read: changes} has been read. */
  interface Cursor {
    /** Gives the sink the records that may have changed, and moves on. One may come twice. */
    void readOn(RecordSink sink) throws IOException;

    /** It is stored, and so must hold no secret. */
    String save();

    /** Before {@link #readOn}: the same cursor, told what time it is by the job's clock. */
    default Cursor asOf(Instant now) {
      return this;
    }

    /** After {@link #readOn}: what the system that was read says of itself. */
    default Ancestry ancestry() {
      return Ancestry.UNKNOWN;
    }

    /** A record's time of change, if that is in the future, which is worth a note. */
    default Optional<Value> timeInTheFuture(RawRecord record) {
      return Optional.empty();
    }
  }

  /** Gives the sink every record, or stops when it has had enough, as a sample does. */
  void read(RecordSink sink) throws IOException;

  /** What validation reads before each build. Where that is dear, give the header, or nothing. */
  default void readFields(RecordSink sink) throws IOException {
    read(sink);
  }

  /**
   * For rows that an earlier release has kept under {@code read: changes}: by field, what its text
   * is read as now. A function may also meet text that is right already.
   */
  default Map<String, Function<String, Value>> corrections() throws IOException {
    return Map.of();
  }

  /** For the draft of a definition. */
  default DeclaredKeys declaredKeys() throws IOException {
    return DeclaredKeys.NONE;
  }

  /** The field that a cursor follows, if the definition chooses it. Another starts it anew. */
  default String cursorField() {
    return "";
  }

  /** From what a cursor has saved, or from nothing at first. The default reads everything again. */
  default Cursor cursorAt(String saved) {
    return new Cursor() {
      @Override
      public void readOn(RecordSink sink) throws IOException {
        read(sink);
      }

      @Override
      public String save() {
        return "all";
      }
    };
  }
}
