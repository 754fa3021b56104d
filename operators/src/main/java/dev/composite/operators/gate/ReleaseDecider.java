package dev.composite.operators.gate;

import dev.composite.config.gate.Baseline;
import dev.composite.config.gate.Breach;
import dev.composite.config.gate.Counts;
import dev.composite.config.gate.FanoutChecks;
import dev.composite.config.gate.GateOutcome;
import dev.composite.config.plan.Layouts;
import dev.composite.config.plan.Plan;
import dev.composite.config.plan.SourcePlan;
import dev.composite.config.table.ActivityCode;
import dev.composite.config.table.Finding;
import dev.composite.config.table.MatchSide;
import dev.composite.config.table.Status;
import dev.composite.config.table.Stems;
import dev.composite.config.table.TableState;
import dev.composite.config.value.Schema;
import dev.composite.operators.flow.SourceEvent;
import dev.composite.operators.flow.SubtaskCounts;
import dev.composite.operators.join.MatchSides;
import dev.composite.packed.Packed;
import dev.composite.packed.Packer;
import dev.composite.packed.Unpacker;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides on cuts from what the sources and operators have reported, and remembers what it has
 * released.
 *
 * <p>Nothing is released while a source is loading: a read may be half applied, and a left join
 * pads rows whose match has only not been read yet.
 */
final class ReleaseDecider {
  private static final int KEYS_LISTED = 10;

  private final Plan plan;
  private final ReviewLookup reviewLookup;
  private final CountAggregator aggregator;
  private final List<MatchSide> matchSides;
  private final List<SourceStatus> sources;

  /** The last verdict that released the rows. */
  private @Nullable Verdict released;

  /** What has held the rows since their last release. The store may not have heard of it yet. */
  private Breach.@Nullable Fanout holding;

  private @Nullable Verdict latest;

  ReleaseDecider(Plan plan, ReviewLookup reviewLookup) {
    this.plan = plan;
    this.reviewLookup = reviewLookup;
    aggregator = new CountAggregator(plan);
    matchSides = MatchSides.of(plan);
    sources = plan.inputs().stream().map(source -> new SourceStatus()).toList();
  }

  void accept(SourceEvent.Report report) {
    sources.get(report.source()).accept(report);
  }

  void accept(SubtaskCounts counts) {
    aggregator.accept(counts);
  }

  /** Whether a cut would now have nothing to release, and nothing to say. */
  boolean isOnlyLoading() {
    return !sources.stream().allMatch(SourceStatus::isLoaded) && unreadableSources().isEmpty();
  }

  /** Decides on a cut. The verdict counts only once it is confirmed. */
  void decide(long cut) {
    List<Finding> findings = unreadableSources();
    if (!sources.stream().allMatch(SourceStatus::isLoaded)) {
      TableState state =
          TableState.without(findings.isEmpty() ? Status.BUILDING : Status.FAILED, findings);
      latest = new Verdict(cut, false, false, state, GateOutcome.NONE, false);
      return;
    }
    List<Schema> fields =
        sources.stream().limit(plan.sources().size()).map(SourceStatus::schema).toList();
    FieldComparison schema = new FieldComparison(plan, fields.stream().map(Schema::names).toList());
    Counts counts = aggregator.counts();
    findings.addAll(schema.findings());
    findings.addAll(new CurrencyComparison(plan, fields).findings());
    findings.addAll(pastTheRowCap(counts));
    boolean unfit = findings.stream().anyMatch(finding -> finding.code().holdsTheRows());
    GateOutcome outcome = unfit ? GateOutcome.NONE : checkFanout(counts);
    TableState state =
        new TableState(
            status(findings, outcome),
            Layouts.of(plan, fields),
            findings,
            schema.auditedFields(),
            counts,
            plan.thresholds(),
            truncatedSources(),
            fields.stream().flatMap(source -> source.assumptions().stream()).distinct().toList(),
            matchSides,
            sources.stream().map(SourceStatus::stems).reduce(Stems.NONE, Stems::and));

    // Deferred rows have not reached the later stages, whose unmatched keys would be false.
    boolean partial = plan.stages().size() > 1 && state.lists(ActivityCode.JOIN_FANOUT_EXCEEDED);
    latest = new Verdict(cut, !unfit && outcome.fanout() == null, !partial, state, outcome, false);
  }

  /**
   * The verdict to announce now that a cut is durable. There is none if a later cut has been
   * decided on, since that cut's state would not know of the release. The changes then fold
   * forward.
   */
  Optional<Verdict> confirm(long cut) {
    Verdict verdict = latest;
    if (verdict == null || verdict.cut() != cut) {
      return Optional.empty();
    }
    if (verdict.releasesRows()) {
      released = verdict;
    }
    if (verdict.releasesRows() || verdict.outcome().fanout() != null) {
      holding = verdict.outcome().fanout();
    }
    latest = null;
    return Optional.of(verdict);
  }

  /**
   * Reports are left out: after a restore, a source counts as loading until it has looked again.
   */
  Packed snapshot() {
    Packer packer = new Packer();

    aggregator.write(packer);
    List<Verdict> verdicts =
        Stream.concat(Stream.ofNullable(released), Stream.ofNullable(latest)).toList();
    packer.writeLong(verdicts.size());
    verdicts.forEach(verdict -> Verdict.FORMAT.write(verdict, packer));
    return packer.pack();
  }

  /**
   * Returns the verdict on the restored cut, which has evidently completed. Every earlier verdict
   * went ahead of that cut's barrier, so the store has had it.
   */
  Optional<Verdict> restore(Packed snapshot) {
    Unpacker unpacker = snapshot.unpack();
    aggregator.restore(unpacker);
    Optional<Verdict> last = Optional.empty();
    for (Verdict verdict : unpacker.readList(() -> Verdict.FORMAT.read(unpacker))) {
      latest = verdict.replay();
      last = confirm(verdict.cut());
    }
    return last;
  }

  /**
   * Takes the counts of another run. What that has released means nothing to the store any more.
   */
  void adopt(Packed snapshot) {
    aggregator.restore(snapshot.unpack());
  }

  private GateOutcome checkFanout(Counts counts) {
    long answered = released == null ? 0 : released.outcome().answered();
    Baseline baseline =
        plan.thresholds().joins() ? reviewLookup.consult().afterAnswering(answered) : Baseline.NONE;
    Optional<Baseline.OpenReview> review =
        Optional.ofNullable(baseline.review())
            .filter(open -> open.breach() instanceof Breach.Fanout && open.number() > answered);
    Optional<Breach.Fanout> breach =
        new FanoutChecks(plan.thresholds(), counts, baseline)
            .breach(
                released == null ? null : released.state().counts(),
                holding != null ? holding : review.map(Baseline.OpenReview::breach).orElse(null));
    Optional<Breach.Fanout> allowed =
        breach.filter(found -> review.filter(open -> open.allows(found)).isPresent());
    return new GateOutcome(
        allowed.isPresent() ? null : breach.orElse(null),
        allowed.orElse(null),
        review.map(Baseline.OpenReview::number).orElse(answered));
  }

  /**
   * The check that no person can overrule. It lists the worst keys of the first step that is past
   * the cap, as later steps have not seen all of its rows.
   */
  private List<Finding> pastTheRowCap(Counts counts) {
    ActivityCode code = ActivityCode.JOIN_FANOUT_EXCEEDED;
    return counts.sources().stream()
        .filter(step -> step.multiplied() > plan.thresholds().rowCap())
        .limit(1)
        .flatMap(step -> step.keys().stream().limit(KEYS_LISTED))
        .map(key -> new Finding(code, "", "", Finding.subject(key.key()), key.explain()))
        .toList();
  }

  private List<String> truncatedSources() {
    return plan.sources().stream()
        .filter(source -> sources.get(source.index()).isTruncated())
        .map(SourcePlan::alias)
        .toList();
  }

  private List<Finding> unreadableSources() {
    List<Finding> findings = new ArrayList<>();
    for (SourcePlan source : plan.inputs()) {
      Optional<String> reason = sources.get(source.index()).unreadable();
      if (reason.isPresent()) {
        String subject = Finding.subject(source.origin().location());
        findings.add(
            Finding.ofSource(
                ActivityCode.SOURCE_UNREADABLE, source.alias(), subject, reason.get()));
      }
    }
    return findings;
  }

  private static Status status(List<Finding> findings, GateOutcome outcome) {
    if (findings.stream().anyMatch(finding -> finding.code().failsTheTable())) {
      return Status.FAILED;
    }
    return outcome.fanout() == null ? Status.UP_TO_DATE : Status.PENDING_FANOUT_REVIEW;
  }
}
