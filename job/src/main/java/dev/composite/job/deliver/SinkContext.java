package dev.composite.job.deliver;

import dev.composite.config.gate.Shrinkage;
import dev.composite.config.plan.Plan;
import dev.composite.config.plan.Target;
import dev.composite.config.value.Texts;
import dev.composite.job.failure.Redaction;
import dev.composite.spi.ChangeTarget;
import dev.composite.spi.ConnectorException;
import dev.composite.spi.Shards;
import dev.composite.spi.WholeTableTarget;
import dev.composite.store.JobScope;
import dev.composite.store.activity.History;
import dev.composite.store.delivery.Outbox;
import dev.composite.store.delivery.TargetLedger;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.function.IntFunction;

/** What one target's sink has of its job. */
public record SinkContext(
    Plan plan, Target target, JobScope job, TargetLedger ledger, Outbox outbox, Shards shards) {

  /** The function connects a shard, on the thread that will then use its sender. */
  public RowFeed feed(IntFunction<RowFeed.Sender> senders) {
    return new RowFeed(
        outbox,
        ledger,
        shard -> {
          RowFeed.Sender sender = senders.apply(shard);
          return page -> redact(sender.send(page));
        });
  }

  /** Each refusal's reason, as it may be stored. */
  public Map<String, String> redact(Map<String, String> refused) {
    Map<String, String> redacted = new HashMap<>(refused);
    if (!refused.isEmpty()) {
      Redaction redaction = new Redaction(target.connection());
      redacted.replaceAll((key, reason) -> redaction.ofWords(reason));
    }
    return redacted;
  }

  /**
   * The shrinking check, for a target that has rows from another store. The gate has not seen
   * those.
   */
  public void checkShrinking(long held, long stored) {
    if (new Shrinkage("", held, stored).exceeds(plan.thresholds())) {
      throw ConnectorException.misconfigured(
          ("It has %s that this store never sent, and the table has only %s, so nothing is removed."
                  + " Check the sources and `--store`. If the table is right, set `gate:"
                  + " {removalHaltThreshold: 1}` until it has been delivered.")
              .formatted(Texts.count(held, "row"), stored));
    }
  }

  /** Adds a line to the history, for rows that the target had lost and has been sent again. */
  public void noteMend(long rows) {
    note(
        "%s no longer held %s as delivered, and was mended."
            .formatted(target.label(), Texts.count(rows, "row")));
  }

  void note(String line) {
    History.note(job, History.Kind.STATUS, line);
  }

  String memo() {
    return TargetLedger.memo(job.store(), job.id(), target.label());
  }

  TargetSink open(Pace pace) throws IOException {
    if (target instanceof ChangeTarget changes) {
      changes.check();
      return new ChangeSink(changes, this);
    }
    if (target instanceof WholeTableTarget whole) {
      whole.check(memo());
      return new WholeTableSink(whole, this, pace);
    }
    return ((ReconcilingTarget) target).open(this);
  }
}
