package dev.composite.operators.gate;

import dev.composite.config.value.Texts;
import dev.composite.operators.flow.Update;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The updates to one channel that a subtask of the gate has collected, netted by key. */
public final class UpdateBuffer {
  /** Of an update's objects, and its entry in the map. */
  private static final int OVERHEAD_BYTES = 200;

  private Map<String, Update> byKey = new HashMap<>();
  private long bytes;

  public void add(Update update) {
    Update earlier = byKey.put(update.key(), update);
    if (earlier == null) {
      bytes += OVERHEAD_BYTES + update.key().length() + update.before().size();
    } else {
      byKey.put(update.key(), earlier.then(update));
      bytes -= earlier.after().size();
    }
    bytes += update.after().size();
  }

  /** About the heap that it takes. */
  public long bytes() {
    return bytes;
  }

  /** Empties it, and returns one update for each key, in the order of the keys' bytes. */
  public List<Update> drain() {
    List<Update> updates = new ArrayList<>(byKey.values());
    updates.sort(Comparator.comparing(Update::key, Texts::compareByCodePoint));
    byKey = new HashMap<>();
    bytes = 0;
    return updates;
  }
}
