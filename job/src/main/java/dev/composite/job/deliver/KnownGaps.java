package dev.composite.job.deliver;

import dev.composite.config.table.ActivityCode;
import dev.composite.config.table.Finding;
import dev.composite.config.value.ErrorTexts;
import dev.composite.config.value.Keys;
import dev.composite.store.delivery.MessageKeys;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The errors that were listed when a target last equalled its table. It lacks their records
 * already, so they explain no later removal. They are counted by their causes, since a record's
 * place moves with the lines above it. A spreadsheet's error is never known, as it comes and goes.
 */
record KnownGaps(SinkContext context) {
  private static final Set<ActivityCode> CODES =
      Set.of(ActivityCode.BAD_RECORD, ActivityCode.EXPRESSION_ERROR);
  private static final int MOST = 10_000;

  /** For one pass over the findings. */
  Predicate<Finding> isNew() {
    Set<String> known = stored().all().keySet();
    Function<Finding, String> names = numbering();
    return finding -> !known.contains(names.apply(finding));
  }

  /** The target equals the table of the outbox's pass. */
  void learn() {
    Set<String> listed;
    try (Stream<Finding> findings = context.outbox().findings(CODES)) {
      listed =
          findings
              .limit(MOST)
              .filter(finding -> !ErrorTexts.isQuotedIn(finding.detail()))
              .map(numbering())
              .collect(Collectors.toSet());
    }
    Set<String> known = stored().all().keySet();
    if (!known.equals(listed)) {
      context.checkFence();
      stored().release(known.stream().filter(name -> !listed.contains(name)).toList());
      stored().claim(listed.stream().filter(name -> !known.contains(name)).toList(), "");
    }
  }

  private MessageKeys stored() {
    return new MessageKeys(context.ledger().job(), "gaps of " + context.target().label());
  }

  private static Function<Finding, String> numbering() {
    Map<String, Integer> counts = new HashMap<>();
    return finding -> {
      String cause = Keys.sha256(finding.id(finding.detail()));
      return cause + " " + counts.merge(cause, 1, Integer::sum);
    };
  }
}
