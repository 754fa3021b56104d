package dev.composite.job.deliver;

import dev.composite.store.delivery.Outbox;
import dev.composite.store.delivery.TargetLedger;
import dev.composite.store.rows.StoredRow;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Lists the rows that a target has refused as {@code NOT_DELIVERED}, and tries them again. */
final class RefusalTracker {
  private static final Logger LOG = LoggerFactory.getLogger(RefusalTracker.class);
  private static final Duration SHORTEST_REST = Duration.ofSeconds(2);

  /** Refused rows are tried again for at most this part of the time. */
  private static final int REST_PER_RETRY = 20;

  private final TargetLedger ledger;
  private final Outbox outbox;
  private final Clock clock;
  private boolean mayHaveAny;
  private Instant nextRetry = Instant.MIN;

  RefusalTracker(SinkContext context) {
    ledger = context.ledger();
    outbox = context.outbox();
    clock = context.job().clock();
    mayHaveAny = ledger.findings().hasRefusals();
  }

  /** Any shard may call it. */
  synchronized void settle(List<StoredRow> page, Map<String, String> refused) {
    if (mayHaveAny || !refused.isEmpty()) {
      ledger.findings().settle(page.stream().map(StoredRow::key).toList(), refused);
      mayHaveAny = true;
    }
  }

  /** The target may have been mended, or a later row may have made way. */
  void retry(Function<List<StoredRow>, Map<String, String>> write) {
    Instant start = clock.instant();
    if (!mayHaveAny || !start.isAfter(nextRetry)) {
      return;
    }
    boolean areAnyLeft = false;
    for (Map<String, String> listed = ledger.findings().refusedAfter(""); !listed.isEmpty(); ) {
      List<String> keys = List.copyOf(listed.keySet());
      Map<String, String> refused = write.apply(List.copyOf(outbox.findOrGhosts(keys).values()));
      if (!refused.equals(listed)) {
        LOG.info(
            "{}: tried {} refused rows again, and {} still are",
            ledger.name(),
            keys.size(),
            refused.size());
        ledger.findings().settle(keys, refused);
      }
      areAnyLeft |= !refused.isEmpty();
      listed = ledger.findings().refusedAfter(keys.get(keys.size() - 1));
    }
    mayHaveAny = areAnyLeft;
    Instant end = clock.instant();
    Duration rest = SHORTEST_REST.plus(Duration.between(start, end).multipliedBy(REST_PER_RETRY));
    nextRetry = areAnyLeft ? end.plus(rest) : Instant.MIN;
  }
}
