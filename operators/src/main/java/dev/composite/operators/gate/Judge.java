package dev.composite.operators.gate;

import dev.composite.config.plan.Layouts;
import dev.composite.config.plan.Plan;
import dev.composite.config.plan.SourcePlan;
import dev.composite.config.table.ActivityCode;
import dev.composite.config.table.Finding;
import dev.composite.config.table.Status;
import dev.composite.config.table.TableLayout;
import dev.composite.config.table.TableState;
import dev.composite.config.value.Schema;
import dev.composite.operators.codec.Packed;
import dev.composite.operators.codec.Packer;
import dev.composite.operators.codec.Unpacker;
import dev.composite.operators.flow.SourceEvent;
import dev.composite.operators.flow.Update;
import dev.composite.operators.gate.Verdict.Ruling;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.jspecify.annotations.Nullable;

/** Rules on cuts from what the sources have reported, and remembers what it has released. */
final class Judge {

  private final Plan plan;
  private final List<SourceStanding> sources;
  private final Map<Update.Lane, Verdict> lastReleases = new EnumMap<>(Update.Lane.class);
  private @Nullable Verdict latest;

  Judge(Plan plan) {
    this.plan = plan;
    sources = plan.sources().stream().map(source -> new SourceStanding()).toList();
  }

  void hear(SourceEvent.Report report) {
    sources.get(report.source()).hear(report);
  }

  /** Rules on a cut. The verdict counts only once it is confirmed. */
  void rule(long cut) {
    List<Finding> findings = new ArrayList<>();
    for (SourcePlan source : plan.sources()) {
      sources
          .get(source.index())
          .unreadable()
          .ifPresent(
              reason ->
                  findings.add(
                      Finding.ofSource(
                          ActivityCode.SOURCE_UNREADABLE,
                          source.alias(),
                          Finding.subject(source.origin().location()),
                          reason)));
    }
    if (!sources.stream().allMatch(SourceStanding::isLoaded)) {
      TableState state =
          new TableState(
              findings.isEmpty() ? Status.BUILDING : Status.FAILED,
              TableLayout.NONE,
              findings,
              List.of());
      latest = new Verdict(cut, hold(Update.Lane.ROWS), hold(Update.Lane.FINDINGS), state);
      return;
    }
    List<Schema> fields = sources.stream().map(SourceStanding::schema).toList();
    UnionSchema schema = new UnionSchema(plan, fields.stream().map(Schema::names).toList());
    findings.addAll(schema.findings());
    boolean mismatch =
        findings.stream().anyMatch(finding -> finding.code() == ActivityCode.SCHEMA_MISMATCH);
    Status status =
        findings.stream().anyMatch(finding -> finding.code().failsTheTable())
            ? Status.FAILED
            : Status.UP_TO_DATE;
    TableState state =
        new TableState(status, Layouts.of(plan, fields), findings, schema.auditedFields());
    latest =
        new Verdict(
            cut,
            mismatch ? hold(Update.Lane.ROWS) : release(Update.Lane.ROWS),
            release(Update.Lane.FINDINGS),
            state);
  }

  /**
   * The verdict to announce now that a cut is durable. There is none if a later cut has been ruled
   * on, since that cut's state would not know of the release. The changes then fold forward.
   */
  Optional<Verdict> confirm(long cut) {
    Verdict verdict = latest;
    if (verdict == null || verdict.cut() != cut) {
      return Optional.empty();
    }
    for (Update.Lane lane : Update.Lane.values()) {
      if (verdict.on(lane).releases()) {
        lastReleases.put(lane, verdict);
      }
    }
    latest = null;
    return Optional.of(verdict);
  }

  /**
   * Reports are left out: after a restore, a source counts as loading until it has looked again.
   */
  Packed snapshot() {
    Packer packer = new Packer();
    packer.writeText(plan.fingerprint());

    List<Verdict> verdicts =
        Stream.concat(lastReleases.values().stream(), Stream.ofNullable(latest))
            .distinct()
            .sorted(Comparator.comparingLong(Verdict::cut))
            .toList();
    packer.writeLong(verdicts.size());
    verdicts.forEach(verdict -> Verdict.FORMAT.write(verdict, packer));
    return packer.pack();
  }

  /**
   * Returns what to announce again, in order: the last releases, which the gate may not have
   * finished sending, and the verdict on the restored cut, which has evidently completed.
   */
  List<Verdict> restore(Packed snapshot) {
    Unpacker unpacker = snapshot.unpack();
    if (!unpacker.readText().equals(plan.fingerprint())) {
      throw new SuppressRestartsException(
          new IllegalStateException(
              "This state belongs to another definition of "
                  + plan.id()
                  + ". Start without it: the job rebuilds, and publishes only the difference."));
    }

    List<Verdict> announced = new ArrayList<>();
    for (Verdict verdict : unpacker.readList(() -> Verdict.FORMAT.read(unpacker))) {
      latest = verdict.replay();
      confirm(verdict.cut()).ifPresent(announced::add);
    }
    return announced;
  }

  private Ruling hold(Update.Lane lane) {
    return lastReleases.containsKey(lane) ? Ruling.HOLD : Ruling.HOLD_FIRST;
  }

  private Ruling release(Update.Lane lane) {
    return lastReleases.containsKey(lane) ? Ruling.RELEASE : Ruling.RELEASE_FIRST;
  }
}
