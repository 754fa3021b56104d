package dev.composite.connectors.kafka;

import dev.composite.store.rows.StoredRow;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** How a bound topic's rows are written. Programs rely on these formats. */
sealed interface RowMessages permits ChangeMessages, UpsertMessages {
  /** Returns the rows that were refused, each key with its reason. */
  Map<String, String> send(List<StoredRow> page);

  /**
   * Removes message keys that an earlier store left in the topic, unless they stand for rows of
   * this one. Returns those that were refused.
   */
  Map<String, String> removeLeftovers(List<String> messageKeys, long version);

  /**
   * Follows each of these messages, which are by key, with the right one if it is not as the store
   * has its row. A row that is newer than the first version is left, as it is about to be sent.
   */
  void correct(Map<String, ConsumerRecord<byte[], byte[]>> found, long sentUpTo, long version);
}
