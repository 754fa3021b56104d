package dev.composite.connectors.formats;

import dev.composite.connectors.formats.TotalSurvey.Doubtful;
import dev.composite.spi.ForwardingSink;
import dev.composite.spi.RawRecord;
import dev.composite.spi.RecordSink;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Leaves out a table's totals and subtotals. A labelled row is one if it adds up a section next to
 * it. If it does not, and has only its label and numbers, it is a bad record. A row that is filled
 * in like the others is data; where a total looks no different, as in two columns, the rest of the
 * table must bear it out.
 *
 * <p>The file is surveyed, in another pass, only once a row comes that may be a total.
 */
final class TotalRows extends ForwardingSink implements TableSink {
  private static final int FIRST_ROWS = 100;
  private static final int FIRST_CHARACTERS = 1 << 20;
  private static final String LOOKALIKE = " (it adds up, but is filled in like the others)";
  private static final String DOES_NOT_ADD_UP =
      "it is labelled as a total, but is not the sum of the rows above or below it; mend it, or set"
          + " `asWritten: [totals]` if it is data";

  /** One pass over the file. */
  interface Pass {
    void into(TableSink rows) throws IOException;
  }

  private final Pass again;
  private final boolean isOff;
  private final Places leftOut = new Places();
  private final Places lookalikes = new Places();

  /** These are held back until they have shown what is usual. */
  private final List<RawRecord> first = new ArrayList<>();

  private long firstCharacters;
  private @Nullable UsualRows usual;
  private @Nullable TotalSurvey survey;
  private int index = -1;

  private TotalRows(InputFile file, RecordSink sink, Pass again) {
    super(sink);
    this.again = again;
    isOff = file.takesAsWritten(AsWritten.TOTALS);
  }

  /**
   * Returns whether the table ends in a total that adds up, which shows that it is complete.
   *
   * @param again runs while the pass is under way
   */
  static boolean read(InputFile file, RecordSink sink, Pass pass, Pass again) throws IOException {
    TotalRows rows = new TotalRows(file, sink, again);
    pass.into(rows);
    if (rows.usual == null) {
      rows.handOnFirst();
    }
    rows.leftOut.ifAny(places -> sink.assume(AsWritten.TOTALS.unless("a total at " + places)));
    rows.lookalikes.ifAny(places -> sink.assume("no total at " + places + LOOKALIKE));
    return rows.survey != null && rows.survey.endsInATotal();
  }

  @Override
  public boolean record(RawRecord record) {
    if (isOff) {
      return super.record(record);
    }
    if (usual != null) {
      return handOn(record, usual);
    }
    first.add(record);
    firstCharacters += record.values().stream().mapToLong(cell -> cell.text().length() + 1L).sum();
    return (first.size() < FIRST_ROWS && firstCharacters < FIRST_CHARACTERS) || handOnFirst();
  }

  private boolean handOnFirst() {
    UsualRows shown = new UsualRows(first);
    usual = shown;
    return first.stream().allMatch(record -> handOn(record, shown));
  }

  private boolean handOn(RawRecord record, UsualRows shown) {
    index++;
    if (survey == null
        && TotalClaim.labelColumn(record.values()) >= 0
        && TotalClaim.of(RowNumbers.of(record), shown) != null) {
      survey = bestReading();
    }
    if (survey != null && survey.isTotal(index)) {
      leftOut.add(record.place());
      return true;
    }
    if (survey != null && survey.isLookalike(index)) {
      lookalikes.add(record.place());
    }
    boolean isWrong = survey != null && survey.isWrongTotal(index);
    return super.record(isWrong ? RawRecord.bad(record.place(), DOES_NOT_ADD_UP) : record);
  }

  private TotalSurvey bestReading() {
    TotalSurvey asData = survey(Doubtful.DATA);
    if (!asData.evidence().hasDoubtfulFits()) {
      return asData;
    }
    TotalSurvey best = asData;
    long bestWeight = 0;
    for (Doubtful doubtful : List.of(Doubtful.TOTALS_IF_THEY_ADD_UP_ROWS_ABOVE, Doubtful.TOTALS)) {
      TotalSurvey other = survey(doubtful);
      long weight = other.evidence().weightAgainst(asData.evidence());
      if (weight > bestWeight) {
        best = other;
        bestWeight = weight;
      }
    }
    return best;
  }

  private TotalSurvey survey(Doubtful doubtful) {
    TotalSurvey reading = new TotalSurvey(doubtful, first);
    try {
      again.into(reading);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
    reading.endSection();
    return reading;
  }
}
