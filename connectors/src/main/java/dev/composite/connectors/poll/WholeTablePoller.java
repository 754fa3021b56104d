package dev.composite.connectors.poll;

import dev.composite.config.plan.DatabaseOrigin;
import dev.composite.config.plan.Plan;
import dev.composite.config.plan.SourcePlan;
import dev.composite.config.value.Schema;
import dev.composite.connectors.jdbc.TableRecords;
import dev.composite.connectors.record.RecordShaper;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.flink.metrics.Counter;

/**
 * Reads a whole table or query at each poll. A read that equals the last goes no further than its
 * spool.
 */
final class WholeTablePoller implements Poller {
  private final Plan plan;
  private final SourcePlan source;
  private final DatabaseOrigin origin;
  private final Counter recordsRead;

  WholeTablePoller(Plan plan, SourcePlan source, DatabaseOrigin origin, Counter recordsRead) {
    this.plan = plan;
    this.source = source;
    this.origin = origin;
    this.recordsRead = recordsRead;
  }

  @Override
  public Optional<Read> poll(Position position, Supplier<Spool> spool) {
    RecordShaper shaper = new RecordShaper(plan, source);
    new TableRecords(origin, source.shaping().key(), plan.zone())
        .readAll(ShapingSink.spooling(shaper, recordsRead, spool));
    Schema schema = shaper.schema();
    String cursor = spool.get().fingerprint();
    boolean unchanged =
        position.loaded() && cursor.equals(position.cursor()) && schema.equals(position.schema());
    return unchanged ? Optional.empty() : Optional.of(new Read(cursor, schema, true));
  }
}
