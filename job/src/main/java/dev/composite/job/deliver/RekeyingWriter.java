package dev.composite.job.deliver;

import dev.composite.spi.MessageWriter;
import dev.composite.spi.RowWriter;
import dev.composite.spi.TargetRow;
import dev.composite.store.delivery.MessageKeys;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Writes a target whose message keys are made from the rows' values. Its readers compare those as
 * they are written, while a row keeps its key when {@code P-1} becomes {@code p-1}. So the store
 * remembers each row's message key, and an old one is deleted.
 */
record RekeyingWriter(MessageWriter writer, MessageKeys keys) implements RowWriter {
  @Override
  public Map<String, String> write(List<TargetRow> page) throws IOException {
    Map<String, String> before = keys.ownedBy(page.stream().map(TargetRow::key).toList());
    Map<String, String> outdated = new HashMap<>(before);
    Consumer<Map<String, String>> claim =
        owners -> {
          owners.keySet().forEach(outdated::remove);
          Map<String, String> claims = new HashMap<>(owners);
          claims.entrySet().removeAll(before.entrySet());
          keys.claim(claims);
        };
    List<TargetRow> live = page.stream().filter(row -> !row.removed()).toList();
    Map<String, String> refused = new HashMap<>(writer.write(live, claim));
    outdated.values().removeAll(refused.keySet());
    if (!outdated.isEmpty()) {
      refused.putAll(delete(outdated));
    }
    return refused;
  }

  /**
   * Deletes message keys that their rows no longer have. One that is refused keeps its claim and
   * lists its row, and so is tried again.
   */
  private Map<String, String> delete(Map<String, String> owners) {
    Map<String, String> refused = new HashMap<>();
    writer.delete(owners.keySet()).forEach((key, reason) -> refused.put(owners.get(key), reason));
    owners.values().removeAll(refused.keySet());
    keys.release(owners.keySet());
    return refused;
  }
}
