package dev.composite.connectors.formats;

import dev.composite.config.value.Texts;
import org.jspecify.annotations.Nullable;

/** Watches the rows of delimited text for a last one that is cut short. */
final class LastRow {
  private static final String CUT_SHORT =
      ", the last, has no line end and fewer cells than all the others, as if the file were cut"
          + " short. Export it again, or end that line if it is complete.";

  private int fewestCells = Integer.MAX_VALUE;
  private boolean hasWordsInFirstColumn;
  private @Nullable Line last;
  private boolean isAfterAGap;
  private long unendedLine;

  void seeHeader(int cells) {
    fewestCells = cells;
  }

  void see(Line row) {
    if (last != null) {
      fewestCells = Math.min(fewestCells, last.cells().size());
      hasWordsInFirstColumn = hasWordsInFirstColumn || startsWithWords(last);
    }
    isAfterAGap = last != null && row.number() > last.number() + 1;
    last = row;
  }

  /** The number is that of the text's last line if that has no line end, and otherwise 0. */
  void seeEnd(long unended) {
    unendedLine = unended;
  }

  void refuseIfCut(InputFile file) {
    if (last != null
        && last.number() == unendedLine
        && last.cells().size() < fewestCells
        && !isNote(last)) {
      throw file.refusal("line " + unendedLine + CUT_SHORT);
    }
  }

  /** Such as "Exported by Ann" below a blank line, or below a column of codes. */
  private boolean isNote(Line row) {
    return row.cells().size() == 1
        && startsWithWords(row)
        && (isAfterAGap || !hasWordsInFirstColumn);
  }

  private static boolean startsWithWords(Line row) {
    return Texts.trim(row.cell(0).text()).indexOf(' ') >= 0;
  }
}
