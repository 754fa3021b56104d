package dev.composite.job.deliver;

import dev.composite.config.plan.Plan;
import dev.composite.config.plan.Target;
import dev.composite.job.failure.Redaction;
import dev.composite.spi.DeliveryContext;
import dev.composite.store.activity.History;
import dev.composite.store.delivery.Outbox;
import dev.composite.store.delivery.TargetLedger;
import dev.composite.store.delivery.TargetLedger.DeliveryProgress;
import java.time.Clock;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What one target's sink has of its job. A connector sees only the {@link DeliveryContext}. */
record SinkContext(
    Plan plan, Target target, TargetLedger ledger, long claim, Outbox outbox, Helpers helpers)
    implements DeliveryContext {

  /** Each refusal's reason, as it may be stored. */
  Map<String, String> redact(Map<String, String> refused) {
    Map<String, String> redacted = new HashMap<>(refused);
    if (!refused.isEmpty()) {
      Redaction redaction = new Redaction(target.connection());
      redacted.replaceAll((key, reason) -> redaction.ofWords(reason));
    }
    return redacted;
  }

  void note(String line) {
    History.note(ledger.job(), History.HistoryKind.STATUS, line);
  }

  @Override
  public String composite() {
    return plan.id();
  }

  @Override
  public Clock clock() {
    return ledger.job().clock();
  }

  @Override
  public void checkFence() {
    ledger.checkClaim(claim);
  }

  @Override
  public String memo() {
    return ledger.memo();
  }

  @Override
  public void remember(String memo) {
    ledger.remember(memo);
  }

  @Override
  public boolean wasDelivered() {
    return ledger.progress().rowsVersion() > 0;
  }

  @Override
  public void invalidate() {
    DeliveryProgress sent = ledger.progress();
    if (!sent.equals(sent.outdated())) {
      ledger.record(sent.outdated());
    }
  }

  @Override
  public Optional<List<String>> recordedColumns() {
    Optional<List<String>> recorded = ledger.writtenColumns();
    return recorded.isEmpty() && ledger.progress().shape().isEmpty()
        ? Optional.of(List.of())
        : recorded;
  }

  @Override
  public void recordColumns(List<String> written, List<String> stale) {
    ledger.recordColumns(written, stale);
  }
}
