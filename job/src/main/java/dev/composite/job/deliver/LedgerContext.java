package dev.composite.job.deliver;

import dev.composite.spi.DeliveryContext;
import dev.composite.store.delivery.TargetLedger.DeliveryProgress;
import java.time.Clock;
import java.util.List;
import java.util.Optional;

/** What a connector may ask of its job, answered from the target's ledger. */
record LedgerContext(SinkContext sink) implements DeliveryContext {
  @Override
  public String composite() {
    return sink.plan().id();
  }

  @Override
  public Clock clock() {
    return sink.job().clock();
  }

  @Override
  public void checkFence() {
    sink.outbox().checkFence();
  }

  @Override
  public String memo() {
    return sink.memo();
  }

  @Override
  public void remember(String memo) {
    sink.ledger().remember(memo);
  }

  @Override
  public boolean wasDelivered() {
    return sink.ledger().progress().rowsVersion() > 0;
  }

  @Override
  public void invalidate() {
    DeliveryProgress sent = sink.ledger().progress();
    if (!sent.equals(sent.outdated())) {
      sink.ledger().record(sent.outdated());
    }
  }

  @Override
  public Optional<List<String>> recordedColumns() {
    Optional<List<String>> recorded = sink.ledger().writtenColumns();
    return recorded.isEmpty() && sink.ledger().progress().shape().isEmpty()
        ? Optional.of(List.of())
        : recorded;
  }

  @Override
  public void recordColumns(List<String> written, List<String> stale) {
    sink.ledger().recordColumns(written, stale);
  }
}
