package dev.composite.connectors.file;

import dev.composite.config.plan.FileOrigin;
import dev.composite.config.value.FieldNames;
import dev.composite.config.value.Texts;
import dev.composite.config.value.Value;
import dev.composite.connectors.record.RawRecord;
import dev.composite.connectors.record.RecordSink;
import dev.composite.connectors.record.UniqueNames;
import dev.composite.connectors.record.UnreadableSourceException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * Makes records of the lines of delimited text or of a sheet. Blank lines are skipped, and short
 * ones padded.
 */
final class TableLines {
  private static final int FIRST_LINES = 60;
  private static final int FIRST_CHARACTERS = 1 << 20;

  /** What differs between the two kinds of table. A sheet's table may begin in any column. */
  enum Kind {
    TEXT("line", "put quotes around a cell that holds the delimiter"),
    SHEET("row", "give that column a name, or leave it out with `range`");

    private final String lineWord;
    private final String mendForExtraCells;

    Kind(String lineWord, String mendForExtraCells) {
      this.lineWord = lineWord;
      this.mendForExtraCells = mendForExtraCells;
    }
  }

  private final String file;
  private final Kind kind;
  private final FileOrigin.Layout layout;
  private final RecordSink sink;
  private int margin;

  /** The most cells that a line of this table has a right to, empty ones at its end included. */
  private int usualCells;

  TableLines(String file, Kind kind, FileOrigin.Layout layout, RecordSink sink) {
    this.file = file;
    this.kind = kind;
    this.layout = layout;
    this.sink = sink;
  }

  /** Takes enough lines that are not blank to tell the table's shape. */
  static void takeFirst(Iterator<Line> lines, List<Line> first) {
    long characters = 0;
    while (first.size() < FIRST_LINES && characters < FIRST_CHARACTERS && lines.hasNext()) {
      Line line = lines.next();
      if (!line.isBlank()) {
        first.add(line);
        characters += line.cells().stream().mapToLong(cell -> cell.text().length() + 1L).sum();
      }
    }
  }

  void read(Iterator<Line> lines) {
    List<Line> first = new ArrayList<>();
    takeFirst(lines, first);
    FieldNames header = announce(layout.header().isEmpty() ? takeHeader(first) : layout.header());
    usualCells =
        Math.max(
            usualCells,
            first.isEmpty()
                ? 0
                : first.stream()
                    .map(line -> line.cells().size())
                    .sorted()
                    .toList()
                    .get((first.size() - 1) / 2));
    boolean goesOn = first.stream().allMatch(line -> sink.record(toRecord(line, header)));
    while (goesOn && lines.hasNext()) {
      Line line = lines.next();
      goesOn = line.isBlank() || sink.record(toRecord(line, header));
    }
  }

  /**
   * Removes the header, and whatever is above it. A range that names its first row has its header
   * there.
   */
  private List<String> takeHeader(List<Line> first) {
    if (first.isEmpty()) {
      throw new UnreadableSourceException(
          file + " has no header. Add a " + kind.lineWord + " that names its fields.");
    }
    int position =
        layout.range().firstRow() > 1 ? 0 : new HeaderSearch(first, layout.expectedFields()).find();
    Line header = first.get(position);
    if (header.problem() != null) {
      throw new UnreadableSourceException(
          "The header of " + file + " cannot be read: " + header.problem() + ".");
    }
    if (position > 0) {
      sink.assume("header on " + kind.lineWord + " " + header.number());
    }
    first.subList(0, position + 1).clear();
    usualCells = header.cells().size();
    while (kind == Kind.SHEET
        && header.cell(margin).isEmpty()
        && first.stream().allMatch(line -> line.cell(margin).isEmpty())) {
      margin++;
    }
    return header.cells().subList(margin, header.width()).stream().map(Value::text).toList();
  }

  private FieldNames announce(List<String> written) {
    Set<String> taken = new HashSet<>();
    List<String> names = new ArrayList<>();
    for (String cell : written) {
      String name = Texts.trim(cell);
      names.add(UniqueNames.claim(name.isEmpty() ? "column_" + (names.size() + 1) : name, taken));
    }
    FieldNames header = new FieldNames(names);
    sink.header(file, header, Map.of());
    return header;
  }

  private RawRecord toRecord(Line line, FieldNames header) {
    Supplier<String> place = () -> file + " " + kind.lineWord + " " + line.number();
    if (line.problem() != null) {
      return RawRecord.bad(place, line.problem());
    }
    List<Value> cells = line.cells();
    int end = margin + header.names().size();
    // A delimiter that was not quoted shifts the cells after it, even if the last of them is empty.
    boolean shifted =
        kind == Kind.TEXT && cells.size() > Math.max(usualCells, end) && line.width() == end;
    if (shifted
        || (cells.size() > end && line.width() > end)
        || (margin > 0
            && IntStream.range(0, margin).anyMatch(column -> !line.cell(column).isEmpty()))) {
      return RawRecord.bad(
          place,
          "it has "
              + cells.size()
              + " cells and the header "
              + header.names().size()
              + "; "
              + kind.mendForExtraCells);
    }
    return new RawRecord(
        place,
        header,
        cells.subList(Math.min(margin, cells.size()), Math.min(end, cells.size())),
        null);
  }
}
