package dev.composite.spi;

import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Writes a target in which a key's last message stands, as in a compacted topic. Such a target
 * cannot be asked by key, so it keeps track of its own positions, in {@link DeliveryContext#memo}.
 * Its {@link #list} may name a key many times, as live or as removed, and the last stands.
 */
public interface MessageWriter extends RowWriter {
  /** The runtime does not close it. */
  MessageReader reader();

  /** Differs for a target that was made anew, or whose messages now mean something else. */
  String incarnation();

  /**
   * Whether a message's key is made from its row's values. The runtime then remembers each row's
   * key, writes only live rows, and has a key that no row has any more {@link #delete}d.
   */
  boolean hasOwnKeys();

  /**
   * As {@link #write(List)}. A writer that has its own keys hands them over just before it sends,
   * each with its row's key.
   */
  Map<String, String> write(List<TargetRow> page, Consumer<Map<String, String>> claim)
      throws IOException;

  @Override
  default Map<String, String> write(List<TargetRow> page) throws IOException {
    return write(page, keys -> {});
  }

  /** Returns the message keys that were refused, each with its reason. */
  Map<String, String> delete(Collection<String> keys);

  /** Whether it may lack a message that was sent since {@link #restart}. */
  boolean hasLostMessages();

  /** Every row is about to be sent, so no message that it has now is relied on any more. */
  void restart();

  /**
   * Hands over the composite's messages that this writer did not send, once, and up to 1,000 keys
   * at a time. They come from a job that crashed, was replaced, or had a store since restored.
   */
  void strays(Consumer<List<TargetMessage>> pages);

  /** No later message may carry a lower version, as readers have seen this one. */
  void raiseVersionsTo(long version);

  /** The runtime has recorded all that was sent, so the writer may now remember its positions. */
  void savePositions();
}
