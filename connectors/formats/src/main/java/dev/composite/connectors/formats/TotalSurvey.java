package dev.composite.connectors.formats;

import dev.composite.config.value.TotalLabel;
import dev.composite.config.value.TotalLabel.Certainty;
import dev.composite.spi.RawRecord;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.regex.Pattern;

/**
 * One reading of a whole table, which tells of each labelled row whether it adds up a section above
 * or below it. It keeps a few bits for each row, and otherwise a bounded number of sums.
 */
final class TotalSurvey implements TableSink {
  private static final int MOST_WAITING = 32;
  private static final Pattern OF_A_STATISTIC =
      Pattern.compile(
          "(?iU)\\W*(?:average|avg|mean|median|count|min(?:imum)?|max(?:imum)?|durchschnitt|mittelwert|anzahl|moyenne|promedio)\\W*");

  /** What a reading takes the labelled rows for that are not certainly totals. */
  enum Doubtful {
    DATA,
    TOTALS_IF_THEY_ADD_UP_ROWS_ABOVE,
    TOTALS
  }

  /** A labelled row that does not add up rows above it, and may yet add up those below. */
  private record OpenClaim(int index, TotalClaim claim, ColumnSums before, boolean isTotal) {}

  private final Doubtful doubtful;
  private final UsualRows usual;
  private final SectionStarts starts = new SectionStarts();
  private final List<OpenClaim> waiting = new ArrayList<>();
  private final BitSet totals = new BitSet();
  private final BitSet wrongTotals = new BitSet();
  private final BitSet lookalikes = new BitSet();
  private final BitSet statistics = new BitSet();
  private final TotalEvidence evidence = new TotalEvidence();

  private ColumnSums sums = ColumnSums.NONE;
  private int index = -1;

  /** Whether only notes and statistics have come since the latest total. */
  private boolean isBelowATotal;

  private boolean isBelowAGrandTotal;

  TotalSurvey(Doubtful doubtful, List<RawRecord> first) {
    this.doubtful = doubtful;
    usual = new UsualRows(first);
  }

  @Override
  public void gap() {
    endSection();
    starts.open(sums, "");
  }

  @Override
  public boolean record(RawRecord record) {
    index++;
    RowNumbers row = RowNumbers.of(record);
    TotalClaim claim = TotalClaim.of(row, usual);
    if (claim != null) {
      endSection();
      judge(starts.hasHeading(claim.label().name()) ? claim.as(Certainty.CERTAIN) : claim);
    } else if (row.hasFigures()) {
      addData(row);
    } else if (row.onlyText().isEmpty()) {
      isBelowAGrandTotal = false;
    } else {
      endSection();
      starts.open(sums, TotalLabel.nameOf(row.onlyText()));
    }
    return true;
  }

  /** Also at the table's end. */
  void endSection() {
    waiting.removeIf(this::addsUpRowsBelow);
  }

  TotalEvidence evidence() {
    return evidence;
  }

  /** Records count from 0. The statistics below a table's last total go with it. */
  boolean isTotal(int record) {
    return totals.get(record) || statistics.get(record);
  }

  boolean isWrongTotal(int record) {
    return wrongTotals.get(record);
  }

  /** Whether a record adds up a section, and is data all the same. */
  boolean isLookalike(int record) {
    return lookalikes.get(record);
  }

  /** Whether the last row is a total, or a note below one of the whole table. */
  boolean endsInATotal() {
    return isTotal(index) || isBelowAGrandTotal;
  }

  private void judge(TotalClaim claim) {
    boolean isCertain = claim.certainty() == Certainty.CERTAIN;
    evidence.seeClaim(claim);
    boolean addsUp = addsUpRowsAbove(claim, isCertain || doubtful != Doubtful.DATA);
    if (totals.get(index)) {
      return;
    }
    boolean isTotal =
        switch (doubtful) {
          case DATA -> isCertain;
          case TOTALS_IF_THEY_ADD_UP_ROWS_ABOVE ->
              isCertain || claim.label().certainty() == Certainty.CERTAIN;
          case TOTALS -> true;
        };
    if (isTotal) {
      wrongTotals.set(index);
      isBelowAGrandTotal = false;
    } else {
      lookalikes.set(index, addsUp);
      addData(claim.row());
    }
    starts.open(sums, "");
    if (!addsUp && (isTotal || doubtful == Doubtful.DATA)) {
      waiting.add(new OpenClaim(index, claim, sums, isTotal));
    }
    if (waiting.size() > MOST_WAITING) {
      waiting.remove(MOST_WAITING / 2);
    }
  }

  private boolean addsUpRowsAbove(TotalClaim claim, boolean isThenATotal) {
    ColumnSums named = starts.beforeRunOf(claim.sectionName());
    List<ColumnSums> candidates = new ArrayList<>(named == null ? List.of() : List.of(named));
    candidates.addAll(starts.candidates());
    for (ColumnSums before : candidates) {
      SectionFit fit = SectionFit.of(claim, sums.since(before), usual);
      if (fit != null) {
        evidence.seeFit(claim, fit, before.equals(named));
        if (isThenATotal) {
          totals.set(index);
          starts.close(before, sums);
          isBelowATotal = true;
          isBelowAGrandTotal = before.rows() == 0 && claim.sectionName().isEmpty();
        }
        return true;
      }
    }
    return false;
  }

  private boolean addsUpRowsBelow(OpenClaim above) {
    SectionFit fit = SectionFit.of(above.claim, sums.since(above.before), usual);
    if (fit == null) {
      return false;
    }
    evidence.seeFit(above.claim, fit, false);
    (above.isTotal ? totals : lookalikes).set(above.index);
    wrongTotals.clear(above.index);
    return true;
  }

  private void addData(RowNumbers row) {
    if (isBelowATotal && OF_A_STATISTIC.matcher(row.onlyWord()).matches()) {
      statistics.set(index);
    } else {
      statistics.clear();
      isBelowATotal = false;
      isBelowAGrandTotal = false;
    }
    starts.seeData(row, usual.last(), sums);
    usual.see(row);
    sums = sums.plus(row);
  }
}
