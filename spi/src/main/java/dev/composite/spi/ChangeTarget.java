package dev.composite.spi;

import dev.composite.config.value.Schema;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The short form of a {@link KeyedTarget}, which takes changes to single rows. Several writers may
 * be open at once, one for each subtask; no two write the same key at the same time. If a further
 * one cannot be opened, the first does its share. An {@link IOException} counts as a transient
 * {@link ConnectorException}, after which the writer is closed and another is opened.
 */
public interface ChangeTarget extends SharedTarget {
  /** For one thread at a time, and one set of columns. */
  interface Writer extends AutoCloseable {
    /**
     * Returns the rows that were refused, each key with its reason, once the others are durable. A
     * row may come twice, and a removal may be of a row that is not there.
     */
    Map<String, String> write(List<TargetRow> page) throws IOException;

    /**
     * The keys of the rows that it has, so that those which the store has forgotten are removed.
     */
    default Stream<String> keys() throws IOException {
      return Stream.empty();
    }

    @Override
    default void close() {}
  }

  /**
   * Fails if it cannot be written, and changes nothing. It is called as a job starts, and by {@code
   * composite check}.
   */
  void check() throws IOException;

  Writer open(Schema columns) throws IOException;

  @Override
  default String check(TargetLayout layout) throws IOException {
    check();
    return "";
  }

  @Override
  default TargetSession connect(DeliveryContext context) throws IOException {
    check();
    return layout -> Optional.of(new ChangeTargetWriter(context, open(layout.columns())));
  }

  @Override
  default ShareWriter join(TargetLayout layout, String invitation, DeliveryContext context)
      throws IOException {
    return new ChangeTargetWriter(context, open(layout.columns()));
  }
}
