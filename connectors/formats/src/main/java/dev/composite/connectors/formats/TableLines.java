package dev.composite.connectors.formats;

import static java.util.Objects.requireNonNullElse;

import dev.composite.config.value.FieldNames;
import dev.composite.config.value.Texts;
import dev.composite.config.value.UniqueNames;
import dev.composite.config.value.Value;
import dev.composite.spi.ConnectorException;
import dev.composite.spi.RawRecord;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Makes records of the lines of delimited text or of a sheet. Blank lines are skipped, and short
 * ones padded.
 */
final class TableLines {
  private static final int FIRST_LINES = 60;
  private static final int FIRST_CHARACTERS = 1 << 20;
  private static final Pattern FENCE = Pattern.compile("```[a-z]*");

  /** What differs between the two kinds of table. A sheet's table may begin in any column. */
  enum Medium {
    TEXT("line", "put quotes around a cell that holds the delimiter"),
    SHEET("row", "give that column a name, or leave it out with `range`");

    private final String lineWord;
    private final String mendForExtraCells;

    Medium(String lineWord, String mendForExtraCells) {
      this.lineWord = lineWord;
      this.mendForExtraCells = mendForExtraCells;
    }
  }

  private final Medium kind;
  private final InputFile file;
  private final TableSink sink;
  private List<String> writtenNames = List.of();
  private List<String> fields = List.of();
  private long headerLine;
  private int margin;
  private long lastLine;

  /** The most cells that a line of this table has a right to, empty ones at its end included. */
  private int usualCells;

  TableLines(Medium kind, InputFile file, TableSink sink) {
    this.kind = kind;
    this.file = file;
    this.sink = sink;
  }

  /** Takes enough lines that are not blank to tell the table's shape. */
  static void takeFirst(Iterator<Line> lines, InputFile file, List<Line> first) {
    long firstRow = requireNonNullElse(file.options().headerRow(), 1L);
    long characters = 0;
    while (first.size() < FIRST_LINES && characters < FIRST_CHARACTERS && lines.hasNext()) {
      Line line = lines.next();
      if (line.number() >= firstRow && !saysNothing(line)) {
        first.add(line);
        characters += line.cells().stream().mapToLong(cell -> cell.text().length() + 1L).sum();
      }
    }
  }

  /** Returns whether the sink has taken every line, which that of a sample does not. */
  boolean read(Iterator<Line> lines, LastRow lastRow) {
    List<Line> first = new ArrayList<>();
    takeFirst(lines, file, first);
    boolean hasHeader = file.options().header().isEmpty() || file.options().headerRow() != null;
    List<Line> heading = hasHeader ? takeHeading(first) : List.of();
    FieldNames header =
        announce(file.options().header().isEmpty() ? writtenNames : file.options().header());
    lastRow.seeHeader(header.names().size());
    int[] widths = first.stream().mapToInt(line -> line.cells().size()).sorted().toArray();
    boolean isOneColumn = widths.length > 0 && widths[widths.length - 1] == 1;
    if (!hasHeader && kind == Medium.TEXT && fields.size() > 1 && isOneColumn) {
      throw file.refusal(
          "has one cell a line, as an error reply would, and `header` names "
              + fields.size()
              + ". Export it again, or set `delimiter`.");
    }
    usualCells = Math.max(usualCells, widths.length == 0 ? 0 : widths[(widths.length - 1) / 2]);
    RepeatedHeaders body =
        new RepeatedHeaders(
            mayRepeat(header, first) ? heading : List.of(),
            line -> {
              lastRow.see(line);
              if (lastLine > 0 && line.number() > lastLine + 1) {
                sink.gap();
              }
              lastLine = line.number();
              return sink.record(toRecord(line, header));
            });
    boolean goesOn = first.stream().allMatch(body::accept);
    while (goesOn && lines.hasNext()) {
      Line line = lines.next();
      goesOn = saysNothing(line) || body.accept(line);
    }
    if (goesOn) {
      body.flush();
    }
    if (body.firstRepeat() > 0) {
      sink.assume(
          AsWritten.REPEATED_HEADERS.unless(
              "the header again on " + kind.lineWord + " " + body.firstRepeat()));
    }
    return goesOn;
  }

  /** The field that a line's cell, counted from 0, has been read as. */
  Optional<String> fieldAt(long line, int cell) {
    return line > headerLine && cell >= margin && cell < margin + fields.size()
        ? Optional.of(fields.get(cell - margin))
        : Optional.empty();
  }

  /** Text that is copied from a chat or a README comes inside a code fence. */
  private static boolean saysNothing(Line line) {
    return line.isBlank()
        || (line.cells().size() == 1 && FENCE.matcher(line.cell(0).text()).matches());
  }

  /** In a single column of words, the header's word may well be a value. */
  private boolean mayRepeat(FieldNames header, List<Line> first) {
    return !file.takesAsWritten(AsWritten.REPEATED_HEADERS)
        && (header.names().size() > 1
            || (!first.isEmpty() && HeaderSearch.isFigure(first.get(0).cell(margin))));
  }

  /** Removes and returns the lines up to the header, which is the last of them. */
  private List<Line> takeHeading(List<Line> first) {
    Long told = file.options().headerRow();
    if (told != null && (first.isEmpty() || first.get(0).number() != told)) {
      throw file.refusal("has no header on " + kind.lineWord + " " + told + ". Mend `headerRow`.");
    }
    if (first.isEmpty()) {
      throw file.refusal("has no header. Add a " + kind.lineWord + " that names its fields.");
    }
    HeaderSearch search = new HeaderSearch(first, file);
    int position = search.find();
    Line header = search.names(position);
    if (header.problem() != null) {
      throw ConnectorException.misconfigured(
          "The header of " + file.name() + " cannot be read: " + header.problem() + ".");
    }
    if (position > 0) {
      sink.assume("header on " + kind.lineWord + " " + header.number());
    }
    List<Line> heading = List.copyOf(first.subList(0, position + 1));
    first.subList(0, position + 1).clear();
    headerLine = header.number();
    usualCells = header.cells().size();
    while (kind == Medium.SHEET
        && header.cell(margin).isEmpty()
        && first.stream().allMatch(line -> line.cell(margin).isEmpty())) {
      margin++;
    }
    writtenNames = header.texts().subList(margin, header.width());
    return heading;
  }

  private FieldNames announce(List<String> written) {
    Set<String> taken = new HashSet<>();
    List<String> names = new ArrayList<>();
    for (String cell : written) {
      String name = Texts.trim(cell);
      names.add(UniqueNames.claim(name.isEmpty() ? "column_" + (names.size() + 1) : name, taken));
    }
    fields = names;
    FieldNames header = new FieldNames(names);
    sink.header(file.name(), header, Map.of());
    return header;
  }

  private RawRecord toRecord(Line line, FieldNames header) {
    Supplier<String> place = () -> file.name() + " " + kind.lineWord + " " + line.number();
    if (line.problem() != null) {
      return RawRecord.bad(place, line.problem());
    }
    List<Value> cells = line.cells();
    int end = margin + header.names().size();
    // A delimiter that was not quoted shifts the cells after it, even if the last of them is empty.
    boolean shifted =
        kind == Medium.TEXT && cells.size() > Math.max(usualCells, end) && line.width() == end;
    if (shifted
        || (cells.size() > end && line.width() > end)
        || (margin > 0
            && IntStream.range(0, margin).anyMatch(column -> !line.cell(column).isEmpty()))) {
      return RawRecord.bad(
          place,
          "it has %s cells and the header %s; %s"
              .formatted(cells.size(), header.names().size(), kind.mendForExtraCells));
    }
    List<Value> own =
        margin == 0 && cells.size() <= end
            ? cells
            : cells.subList(Math.min(margin, cells.size()), Math.min(end, cells.size()));
    return new RawRecord(place, header, own, null);
  }
}
