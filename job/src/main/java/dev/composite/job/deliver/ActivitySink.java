package dev.composite.job.deliver;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.composite.config.table.Finding;
import dev.composite.config.value.Json;
import dev.composite.config.value.Keys;
import dev.composite.spi.ActivityTarget;
import dev.composite.store.StoredComposite;
import dev.composite.store.activity.Activity;
import dev.composite.store.activity.ActivityReader;
import dev.composite.store.delivery.MessageKeys;
import dev.composite.store.delivery.TargetLedger;
import dev.composite.store.delivery.TargetLedger.DeliveryProgress;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Sends each note and error when it appears or changes, and again when it clears. A key is noted as
 * in doubt before it is sent, so after a crash it is sent again.
 */
final class ActivitySink implements TargetSink {
  private static final Logger LOG = LoggerFactory.getLogger(ActivitySink.class);

  private final SinkContext context;
  private final TargetLedger ledger;
  private final ActivityTarget.ActivityWriter writer;

  /** Each entry's key, with a hash of what was last sent under it. */
  private final MessageKeys sent;

  private long revision = -1;

  ActivitySink(ActivityTarget target, SinkContext context) {
    this.context = context;
    ledger = context.ledger();
    sent = ledger.keys();
    writer = target.open(context);
  }

  @Override
  public void probe() {
    writer.probe();
  }

  @Override
  public void deliver(StoredComposite table) {
    if (revision < 0 && !ledger.progress().shape().equals(writer.incarnation())) {
      sent.releaseAll();
      writer.restart();
    } else if (writer.hasLostMessages()) {
      doubt(sent.all().keySet());
      writer.restart();
    }
    writer.strays(this::checkStrays);
    if (table.revision() == revision) {
      return;
    }

    Map<String, String> before = sent.all();
    Map<String, String> listed = new HashMap<>();
    Activity activity = new ActivityReader(ledger.job().store()).read(context.composite());
    for (Activity.Entry entry : activity.entries()) {
      if (!entry.topic().source().equals(ledger.target())) {
        listed.put(Json.write(key(entry)), Json.write(listing(entry)));
      }
    }
    List<String> cleared =
        before.keySet().stream().filter(key -> !listed.containsKey(key)).toList();
    listed
        .entrySet()
        .removeIf(entry -> Keys.sha256(entry.getValue()).equals(before.get(entry.getKey())));
    ledger.record(new DeliveryProgress(writer.incarnation(), table.version(), table.version()));
    send(listed, cleared);
    revision = table.revision();
  }

  @Override
  public void close() {
    writer.close();
  }

  private void checkStrays(Map<String, String> strays) {
    Map<String, String> hashes = sent.ownersOf(strays.keySet());
    doubt(
        strays.entrySet().stream()
            .filter(stray -> !isAsNoted(stray.getValue(), hashes.get(stray.getKey())))
            .map(Map.Entry::getKey)
            .toList());
  }

  private static boolean isAsNoted(String message, @Nullable String hash) {
    return hash == null ? !message.contains("\"op\":\"list\"") : hash.equals(Keys.sha256(message));
  }

  /** Notes the keys as holding nothing known, so that each is listed or cleared again. */
  private void doubt(Collection<String> keys) {
    if (!keys.isEmpty()) {
      sent.claim(keys, "");
      revision = -1;
    }
  }

  private void send(Map<String, String> listed, List<String> cleared) {
    Map<String, String> messages = new LinkedHashMap<>(listed);
    for (String key : cleared) {
      messages.put(
          key, Json.write(Json.read(key, ObjectNode.class).put("op", "clear").put("count", 0)));
    }
    doubt(messages.keySet());
    Map<String, String> refused = writer.write(messages);
    listed.keySet().removeAll(refused.keySet());
    listed.replaceAll((key, message) -> Keys.sha256(message));
    sent.claim(listed);
    sent.release(cleared.stream().filter(key -> !refused.containsKey(key)).toList());

    Map<String, String> bySubject = new HashMap<>();
    refused.forEach((key, reason) -> bySubject.put(Keys.published(Finding.subject(key)), reason));
    settle(context.redact(bySubject));
  }

  /**
   * What was refused is sent again at each revision, so these are all the refusals. They are
   * written only if they differ, since writing makes a revision.
   */
  private void settle(Map<String, String> refused) {
    Map<String, String> earlier = ledger.findings().refusedAfter("");
    if (!refused.keySet().equals(earlier.keySet())) {
      LOG.warn("{}: entries that it refuses: {}", ledger.name(), refused.size());
      ledger.findings().settle(earlier.keySet(), refused);
    }
  }

  private ObjectNode key(Activity.Entry entry) {
    ObjectNode key = JsonNodeFactory.instance.objectNode().put("composite", context.composite());
    entry.topic().properties().forEach(key::put);
    return key;
  }

  private ObjectNode listing(Activity.Entry entry) {
    ObjectNode value =
        key(entry)
            .put("op", "list")
            .put("kind", entry.topic().code().isNote() ? "note" : "error")
            .put("count", entry.count())
            .put("message", entry.message());
    ArrayNode samples = value.putArray("samples");
    entry.samples().forEach(item -> samples.add(item.line()));
    return value;
  }
}
