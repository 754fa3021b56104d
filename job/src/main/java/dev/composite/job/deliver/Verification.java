package dev.composite.job.deliver;

import dev.composite.config.plan.Plan;
import dev.composite.store.JobScope;
import dev.composite.store.StoredComposite;
import dev.composite.store.delivery.Outbox;
import java.util.function.Consumer;

/**
 * What a {@link ReadableTarget} is compared with: one version of the table.
 *
 * @param job only to be read, on another connection than the outbox's
 * @param outbox in a pass over that version
 * @param differences takes each key once at most, on the calling thread
 */
public record Verification(
    Plan plan,
    JobScope job,
    StoredComposite table,
    MappedRows rows,
    Outbox outbox,
    Consumer<Difference> differences) {}
