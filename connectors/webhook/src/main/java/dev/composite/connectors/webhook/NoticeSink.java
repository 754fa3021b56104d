package dev.composite.connectors.webhook;

import dev.composite.config.connection.ConnectionException;
import dev.composite.config.table.Finding;
import dev.composite.config.value.Json;
import dev.composite.config.value.Keys;
import dev.composite.job.deliver.SinkContext;
import dev.composite.job.deliver.TargetSink;
import dev.composite.job.failure.Redaction;
import dev.composite.spi.ConnectorException;
import dev.composite.store.StoredComposite;
import dev.composite.store.activity.Activity;
import dev.composite.store.activity.ActivityReader;
import dev.composite.store.delivery.MessageKeys;
import dev.composite.store.delivery.TargetLedger;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * Queues each notice in the store, in one transaction with what it has seen, and then posts the
 * queue in order.
 */
final class NoticeSink implements TargetSink {
  /**
   * The one key that is no notice. A notice is its id and its body, and its owner is its place in
   * the queue.
   */
  private static final String SEEN = "seen";

  private static final String WAITING = Keys.published(Finding.subject(Finding.THE_NEXT_NOTICE));
  private static final Duration FIRST_PAUSE = Duration.ofSeconds(1);
  private static final Duration LONGEST_PAUSE = Duration.ofMinutes(1);

  private final NoticeOptions.Notices target;
  private final SinkContext context;
  private final MessageKeys queue;
  private long revision = -1;
  private boolean mayHaveNotices;
  private Instant nextTry = Instant.MIN;
  private Duration pause = FIRST_PAUSE;

  NoticeSink(NoticeOptions.Notices target, SinkContext context) {
    this.target = target;
    this.context = context;
    queue = new MessageKeys(context.job(), target.label());
  }

  @Override
  public void deliver(StoredComposite table) {
    if (table.revision() != revision) {
      Activity activity = new ActivityReader(context.job().store()).read(context.job().id());
      // Elsewhere, the command that runs the job raises the alarm.
      if (table.onCluster() || activity.errors().stream().noneMatch(Activity.Entry::isOfTheJob)) {
        enqueue(activity);
      }
      if (context.ledger().progress().rowsVersion() != table.version()) {
        context.ledger().record(new TargetLedger.Progress("", table.version(), table.version()));
      }
      revision = table.revision();
      mayHaveNotices = true;
    }
    if (mayHaveNotices && !Instant.now().isBefore(nextTry)) {
      postOrList();
    }
  }

  /**
   * A receiver that is down is an error, but does not fail the table, whose rows are as current as
   * ever.
   */
  private void postOrList() {
    Map<String, String> refused = Map.of();
    try {
      postAll();
      mayHaveNotices = false;
      pause = FIRST_PAUSE;
    } catch (ConnectionException failure) {
      refused = Map.of(WAITING, new Redaction(target.connection()).of(failure));
      Duration asked =
          failure instanceof ConnectorException told ? told.pause().orElse(pause) : pause;
      nextTry = Instant.now().plus(Collections.max(List.of(pause, asked)));
      pause = Collections.min(List.of(pause.multipliedBy(2), LONGEST_PAUSE));
    }
    if (!refused.equals(context.ledger().refusedAfter(""))) {
      context.ledger().settle(List.of(WAITING), refused);
    }
  }

  private void postAll() {
    List<String> waiting =
        queue.all().entrySet().stream()
            .filter(entry -> !entry.getKey().equals(SEEN))
            .sorted(Map.Entry.comparingByValue())
            .map(Map.Entry::getKey)
            .toList();
    for (String notice : waiting) {
      int space = notice.indexOf(' ');
      context.outbox().checkFence();
      post(new Post(notice.substring(0, space), notice.substring(space + 1)));
      queue.release(List.of(notice));
    }
  }

  /** An address that is gone is asked only once a day, in case its channel has been restored. */
  private void post(Post post) {
    Receiver receiver = new Receiver(target.connection());
    String memo = TargetLedger.memo(context.job().store(), context.job().id(), target.label());
    Gone gone = memo.isEmpty() ? null : Json.read(memo, Gone.class);
    if (gone == null || !gone.address().equals(receiver.fingerprint()) || gone.mayBeBack()) {
      Optional<String> words = receiver.post(post).map(new Redaction(target.connection())::ofWords);
      if (words.isEmpty()) {
        return;
      }
      gone = new Gone(receiver.fingerprint(), Instant.now().getEpochSecond(), words.get());
      context.ledger().remember(Json.write(gone));
    }
    throw ConnectorException.misconfigured(
        "The webhook of connection `%s` is gone: %s. Give it another address. Notices wait for that."
            .formatted(target.connection().name(), gone.words()));
  }

  /** The memo of a receiver that has answered 410. The address is its fingerprint. */
  record Gone(String address, long epochSecond, String words) {
    boolean mayBeBack() {
      return Instant.now().isAfter(Instant.ofEpochSecond(epochSecond).plus(Duration.ofDays(1)));
    }
  }

  private void enqueue(Activity activity) {
    Map<String, String> queued = queue.all();
    String stored = queued.remove(SEEN);
    Troubles.Seen before =
        stored == null ? Troubles.atFirst(activity) : Json.read(stored, Troubles.Seen.class);
    Troubles troubles = target.troubles(before, activity);
    long place = queued.values().stream().mapToLong(Long::parseLong).max().orElse(0);
    Map<String, String> added = new HashMap<>();
    for (Post post : target.posts(context.job().id(), troubles)) {
      added.put(post.id() + " " + post.body(), String.format(Locale.ROOT, "%019d", ++place));
    }
    if (stored == null || !added.isEmpty() || !troubles.seen().equals(before)) {
      added.put(SEEN, Json.write(troubles.seen()));
      queue.claim(added);
    }
  }
}
