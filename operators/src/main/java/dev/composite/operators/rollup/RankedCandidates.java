package dev.composite.operators.rollup;

import dev.composite.config.plan.Plan;
import dev.composite.operators.flow.JoinedRow;
import dev.composite.operators.flow.JoinedRowReader;
import dev.composite.packed.Packed;
import java.util.HashMap;
import java.util.Map;

/**
 * Reads and ranks the rows that come to one group. Most of them would give the same cells, and so
 * rank alike unless the table has a recency.
 */
final class RankedCandidates {
  private record RankOf(Candidate candidate, Packed rank) {}

  private final Plan plan;
  private final JoinedRowReader reader;

  /** Rows that have a match and rows that have none come in turn. */
  private final Map<Long, RankOf> lastBySources = new HashMap<>();

  RankedCandidates(Plan plan) {
    this.plan = plan;
    reader = JoinedRowReader.ofAll(plan.sources().size());
  }

  JoinedRow read(Packed row) {
    return reader.read(row);
  }

  Packed rank(Candidate candidate, JoinedRow row) {
    RankOf last = lastBySources.get(candidate.sources());
    if (last == null || !last.candidate().equals(candidate) || !plan.output().recency().isEmpty()) {
      last = new RankOf(candidate, candidate.rank(row, plan));
      lastBySources.put(candidate.sources(), last);
    }
    return last.rank();
  }
}
