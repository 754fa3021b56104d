package dev.composite.connectors.formats;

import dev.composite.config.definition.Options;
import dev.composite.config.plan.Origin;
import dev.composite.spi.Format;
import dev.composite.spi.RecordSink;
import dev.composite.spi.SourceFile;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;

/** Lines of cells, with whatever character between them. Any text may be that. */
final class DelimitedFormat implements Format {
  @Override
  public List<String> names() {
    return List.of("csv", "tsv");
  }

  @Override
  public List<String> extensions() {
    return List.of("csv", "tsv", "tab");
  }

  @Override
  public Optional<Class<? extends Options>> options() {
    return Optional.of(LayoutOptions.class);
  }

  @Override
  public Likeness likeness(byte[] start) {
    return Likeness.POSSIBLE;
  }

  @Override
  public void read(SourceFile file, Origin.Reading reading, RecordSink sink) throws IOException {
    Layout layout = new Layout(reading);
    LastRow lastRow = new LastRow();
    boolean endsInATotal =
        TotalRows.read(
            layout,
            sink,
            pass(file, layout, lastRow, sink),
            pass(file, layout, new LastRow(), sink));
    if (!endsInATotal) {
      lastRow.refuseIfCut(file.name());
    }
  }

  private static TotalRows.Pass pass(
      SourceFile file, Layout layout, LastRow lastRow, RecordSink sink) {
    char usual = List.of("tsv", "tab").contains(layout.formatOr(file.extension())) ? '\t' : ',';
    return rows ->
        TextFile.read(
            file,
            layout,
            rows::assume,
            text -> sink.delimiter(read(file.name(), text, usual, layout, rows, lastRow)));
  }

  /**
   * Returns the delimiter. A `sep=` line is skipped up to its end, so that the lines after it keep
   * their numbers.
   */
  private static char read(
      String file, TextFile content, char usual, Layout layout, TableSink sink, LastRow lastRow)
      throws IOException {
    String start = content.start();
    Matcher sepLine = Delimiters.SEP_LINE.matcher(start);
    Character told = layout.delimiter();
    if (sepLine.lookingAt() && content.text().skip(sepLine.end()) > 0 && told == null) {
      told = sepLine.group(1).charAt(0);
    }
    char delimiter = told != null ? told : Delimiters.guess(start, layout, usual);
    if (told == null && delimiter != usual) {
      sink.assume(Delimiters.name(delimiter));
    }
    CsvDialect dialect = CsvDialect.of(start, layout, delimiter);
    if (dialect.padded()) {
      sink.assume(AsWritten.SPACES.unless("spaces around cells"));
    }
    DelimitedLines lines = new DelimitedLines(file, content.text(), dialect);
    if (new TableLines(file, TableLines.Medium.TEXT, layout, sink).read(lines, lastRow)) {
      lastRow.seeEnd(lines.unendedLine());
    }
    if (lines.firstWithQuotedLines() > 0) {
      sink.assume(
          AsWritten.QUOTES.unless(
              "several lines in one quoted cell on line " + lines.firstWithQuotedLines()));
    }
    if (lines.hadFormulas()) {
      sink.assume(AsWritten.FORMULAS.unless("the text inside =\"…\""));
    }
    return delimiter;
  }
}
