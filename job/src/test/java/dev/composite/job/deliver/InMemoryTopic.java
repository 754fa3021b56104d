package dev.composite.job.deliver;

import static java.util.stream.Collectors.toMap;

import dev.composite.spi.DeliveryContext;
import dev.composite.spi.KeyedTarget;
import dev.composite.spi.MessageReader;
import dev.composite.spi.MessageWriter;
import dev.composite.spi.RowVersion;
import dev.composite.spi.TargetLayout;
import dev.composite.spi.TargetMessage;
import dev.composite.spi.TargetReader;
import dev.composite.spi.TargetRow;
import dev.composite.spi.TargetSession;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** A target of messages. With keys of its own, a row's message is keyed by its value. */
final class InMemoryTopic
    implements KeyedTarget, DeliveryRig.NamedTarget, MessageWriter, MessageReader {
  final List<TargetMessage> messages = new ArrayList<>();
  private final List<TargetMessage> strays = new ArrayList<>();
  boolean hasOwnKeys;
  boolean hasLostMessages;
  boolean isOutgrown;
  boolean refusesDeletes;
  String incarnation = "first ";
  long leastVersion;
  int listings;
  private int schema;

  /** A message that an earlier job has left. */
  void leave(String key, long version, String content) {
    messages.add(new TargetMessage(key, version, false, content, true));
  }

  /** A message that a replaced job has still sent. */
  void stray(String key, long version, String content) {
    leave(key, version, content);
    strays.add(messages.get(messages.size() - 1));
  }

  /** "k:a=1" is a message, and "k" a removal. */
  List<String> sent() {
    return messages.stream()
        .map(message -> message.key() + (message.removed() ? "" : ":" + message.content()))
        .toList();
  }

  @Override
  public String check(TargetLayout layout) {
    return "";
  }

  @Override
  public TargetSession connect(DeliveryContext context) {
    return layout -> {
      schema += isOutgrown ? 1 : 0;
      isOutgrown = false;
      return Optional.of(this);
    };
  }

  @Override
  public Optional<TargetReader> read(TargetLayout layout) {
    return Optional.of(this);
  }

  @Override
  public Map<String, String> write(List<TargetRow> page, Consumer<Map<String, String>> claim) {
    if (hasOwnKeys) {
      claim.accept(page.stream().collect(toMap(this::keyOf, TargetRow::key)));
    }
    Map<String, String> refused = new HashMap<>();
    for (TargetRow row : page) {
      if (schema == 0 && contentOf(row).endsWith("wide")) {
        isOutgrown = true;
        refused.put(row.key(), "it does not fit");
      } else {
        long version = hasOwnKeys ? 0 : Math.max(leastVersion, row.version());
        messages.add(new TargetMessage(keyOf(row), version, row.removed(), contentOf(row), true));
      }
    }
    return refused;
  }

  @Override
  public Map<String, String> delete(Collection<String> keys) {
    if (refusesDeletes) {
      return keys.stream().collect(toMap(key -> key, key -> "it must stay"));
    }
    keys.forEach(key -> messages.add(new TargetMessage(key, 0, true, "", true)));
    return Map.of();
  }

  @Override
  public void list(Consumer<List<RowVersion>> pages) {
    listings++;
    pages.accept(
        messages.stream().map(one -> new RowVersion(one.key(), 0, one.removed())).toList());
  }

  @Override
  public void strays(Consumer<List<TargetMessage>> pages) {
    List<TargetMessage> page = List.copyOf(strays);
    strays.clear();
    if (!page.isEmpty()) {
      pages.accept(page);
    }
  }

  @Override
  public void scan(Predicate<String> keys, Consumer<TargetMessage> found) {
    messages.stream().filter(message -> keys.test(message.key())).forEach(found);
  }

  @Override
  public String keyOf(TargetRow row) {
    return hasOwnKeys ? row.values().get(0).text() : row.key();
  }

  @Override
  public String contentOf(TargetRow row) {
    return DeliveryRig.describe(row);
  }

  @Override
  public String format(String columns) {
    return "schema " + schema;
  }

  @Override
  public MessageReader reader() {
    return this;
  }

  @Override
  public String incarnation() {
    return incarnation;
  }

  @Override
  public boolean hasOwnKeys() {
    return hasOwnKeys;
  }

  @Override
  public boolean hasLostMessages() {
    return hasLostMessages;
  }

  @Override
  public boolean isOutgrown() {
    return isOutgrown;
  }

  @Override
  public void restart() {
    hasLostMessages = false;
  }

  @Override
  public void raiseVersionsTo(long version) {
    leastVersion = Math.max(leastVersion, version);
  }

  @Override
  public void savePositions() {}

  @Override
  public void close() {}
}
