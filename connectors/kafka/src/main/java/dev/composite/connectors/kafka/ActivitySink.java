package dev.composite.connectors.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.composite.config.plan.Target;
import dev.composite.config.table.Finding;
import dev.composite.config.value.Json;
import dev.composite.config.value.Keys;
import dev.composite.job.deliver.LedgerContext;
import dev.composite.job.deliver.SinkContext;
import dev.composite.job.deliver.TargetSink;
import dev.composite.store.JobScope;
import dev.composite.store.StoredComposite;
import dev.composite.store.activity.Activity;
import dev.composite.store.activity.ActivityReader;
import dev.composite.store.delivery.MessageKeys;
import dev.composite.store.delivery.TargetLedger;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sends each note and error to a topic when it appears or changes, and again when it clears. */
final class ActivitySink implements TargetSink {
  private static final Logger LOG = LoggerFactory.getLogger(ActivitySink.class);

  private final SinkContext context;
  private final Target target;
  private final JobScope job;
  private final TargetLedger ledger;
  private final TopicWriter writer;

  /** Each entry's key, with a hash of what was last sent under it. */
  private final MessageKeys sent;

  private long revision = -1;

  ActivitySink(SinkContext context) {
    this.context = context;
    target = context.target();
    job = context.job();
    ledger = context.ledger();
    sent = new MessageKeys(job, target.label());
    writer = new TopicWriter(target, new LedgerContext(context));
  }

  @Override
  public void probe() {
    writer.probe();
  }

  @Override
  public void deliver(StoredComposite table) {
    Trail trail = writer.trail();
    if (revision < 0 && !ledger.progress().shape().equals(writer.topicId())) {
      sent.releaseAll();
      trail.restart();
    } else if (trail.isLost()) {
      doubt(sent.all().keySet());
      trail.restart();
    }
    trail.checkStrays(this::checkStrays);
    if (table.revision() == revision) {
      return;
    }

    Map<String, String> before = sent.all();
    Map<String, String> listed = new HashMap<>();
    for (Activity.Entry entry : new ActivityReader(job.store()).read(job.id()).entries()) {
      if (!entry.topic().source().equals(target.label())) {
        listed.put(Json.write(key(entry)), Json.write(listing(entry)));
      }
    }
    List<String> cleared =
        before.keySet().stream().filter(key -> !listed.containsKey(key)).toList();
    listed
        .entrySet()
        .removeIf(entry -> Keys.sha256(entry.getValue()).equals(before.get(entry.getKey())));
    ledger.record(new TargetLedger.Progress(writer.topicId(), table.version(), table.version()));
    send(listed, cleared);
    trail.save();
    revision = table.revision();
  }

  @Override
  public void close() {
    writer.close();
  }

  private void checkStrays(Map<String, ConsumerRecord<byte[], byte[]>> strays) {
    Map<String, String> hashes = sent.ownersOf(strays.keySet());
    doubt(
        strays.entrySet().stream()
            .filter(stray -> !isAsNoted(stray.getValue().value(), hashes.get(stray.getKey())))
            .map(Map.Entry::getKey)
            .toList());
  }

  private static boolean isAsNoted(byte @Nullable [] message, @Nullable String hash) {
    String value = message == null ? "" : new String(message, UTF_8);
    return hash == null ? !value.contains("\"op\":\"list\"") : hash.equals(Keys.sha256(value));
  }

  /** Notes the keys as holding nothing known, so that each is listed or cleared again. */
  private void doubt(Collection<String> keys) {
    if (!keys.isEmpty()) {
      sent.claim(keys.stream().collect(Collectors.toMap(key -> key, key -> "")));
      revision = -1;
    }
  }

  private void send(Map<String, String> listed, List<String> cleared) {
    List<TopicWriter.Outgoing> messages = new ArrayList<>();
    listed.forEach(
        (key, value) -> messages.add(TopicWriter.Outgoing.ofText(subject(key), key, value)));
    for (String key : cleared) {
      ObjectNode clearing = Json.read(key, ObjectNode.class).put("op", "clear").put("count", 0);
      messages.add(TopicWriter.Outgoing.ofText(subject(key), key, Json.write(clearing)));
    }
    doubt(messages.stream().map(TopicWriter.Outgoing::key).toList());
    Map<String, String> refused = writer.write(messages);
    sent.claim(
        listed.entrySet().stream()
            .filter(entry -> !refused.containsKey(subject(entry.getKey())))
            .collect(Collectors.toMap(Map.Entry::getKey, entry -> Keys.sha256(entry.getValue()))));
    sent.release(cleared.stream().filter(key -> !refused.containsKey(subject(key))).toList());
    settle(context.redact(refused));
  }

  /**
   * What was refused is sent again at each revision, so these are all the refusals. They are
   * written only if they differ, since writing makes a revision.
   */
  private void settle(Map<String, String> refused) {
    Map<String, String> earlier = ledger.refusedAfter("");
    if (!refused.keySet().equals(earlier.keySet())) {
      LOG.warn("{}: entries that target {} refuses: {}", job.id(), target.label(), refused.size());
      ledger.settle(earlier.keySet(), refused);
    }
  }

  /** What a refusal is listed under. */
  private static String subject(String key) {
    return Keys.published(Finding.subject(key));
  }

  private ObjectNode key(Activity.Entry entry) {
    ObjectNode key = JsonNodeFactory.instance.objectNode().put("composite", job.id());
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
