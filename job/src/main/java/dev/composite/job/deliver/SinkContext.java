package dev.composite.job.deliver;

import dev.composite.config.plan.Plan;
import dev.composite.config.plan.Target;
import dev.composite.job.failure.Redaction;
import dev.composite.job.notify.NoticeSink;
import dev.composite.spi.ActivityTarget;
import dev.composite.spi.KeyedTarget;
import dev.composite.spi.NoticeTarget;
import dev.composite.spi.Shards;
import dev.composite.spi.WholeTableTarget;
import dev.composite.store.JobScope;
import dev.composite.store.activity.History;
import dev.composite.store.delivery.Outbox;
import dev.composite.store.delivery.TargetLedger;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;

/** What one target's sink has of its job. */
record SinkContext(
    Plan plan, Target target, JobScope job, TargetLedger ledger, Outbox outbox, Shards shards) {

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
    History.note(job, History.HistoryKind.STATUS, line);
  }

  String memo() {
    return TargetLedger.memo(job.store(), job.id(), target.label());
  }

  TargetSink open(Pace pace) throws IOException {
    if (target instanceof KeyedTarget keyed) {
      return new Reconciler(keyed, this);
    }
    if (target instanceof WholeTableTarget whole) {
      whole.check(memo());
      return new WholeTableSink(whole, this, pace);
    }
    if (target instanceof NoticeTarget receiver) {
      return new NoticeSink(receiver, ledger, outbox::checkFence)::deliver;
    }
    return new ActivitySink((ActivityTarget) target, this);
  }
}
