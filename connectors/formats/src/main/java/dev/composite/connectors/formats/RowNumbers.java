package dev.composite.connectors.formats;

import dev.composite.config.value.CellSum;
import dev.composite.config.value.Texts;
import dev.composite.config.value.Value;
import dev.composite.spi.RawRecord;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** A record's cells, told apart as numbers, words and empty ones. */
record RowNumbers(List<Value> cells, List<CellSum> numbers) {
  static final RowNumbers NONE = new RowNumbers(List.of(), List.of());

  static RowNumbers of(RawRecord record) {
    List<CellSum> numbers = new ArrayList<>(record.values().size());
    record.values().forEach(cell -> numbers.add(CellSum.of(cell)));
    return new RowNumbers(record.values(), numbers);
  }

  int width() {
    return cells.size();
  }

  String text(int column) {
    return column < width() ? Texts.trim(cells.get(column).text()) : "";
  }

  CellSum number(int column) {
    return column < width() ? numbers.get(column) : CellSum.NONE;
  }

  boolean isUncalculated(int column) {
    return cells.get(column).equals(WorkbookCells.NOT_CALCULATED);
  }

  /** A number, or a formula in the place of one. */
  boolean isFigure(int column) {
    return !number(column).isEmpty() || isUncalculated(column);
  }

  boolean isWord(int column) {
    return !isFigure(column) && !text(column).isEmpty();
  }

  boolean hasFigures() {
    return columns().anyMatch(this::isFigure);
  }

  /** A title or a note: one cell of words, and nothing else. Any other row gives nothing. */
  String onlyText() {
    return hasFigures() ? "" : onlyWord();
  }

  /** Its one cell of words; nothing if it has none, or several. */
  String onlyWord() {
    int[] words = columns().filter(this::isWord).toArray();
    return words.length == 1 ? text(words[0]) : "";
  }

  IntStream columns() {
    return IntStream.range(0, width());
  }
}
