package dev.composite.connectors.file;

import static java.util.Objects.requireNonNullElse;

import dev.composite.config.plan.CellRange;
import dev.composite.config.plan.FileOrigin;
import dev.composite.config.value.FieldNames;
import dev.composite.config.value.Limits;
import dev.composite.config.value.Suggestions;
import dev.composite.config.value.Value;
import dev.composite.config.value.ValueException;
import dev.composite.connectors.record.RecordSink;
import dev.composite.connectors.record.UnreadableSourceException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.dhatim.fastexcel.reader.ReadingOptions;
import org.dhatim.fastexcel.reader.Row;
import org.dhatim.fastexcel.reader.Sheet;
import org.dhatim.fastexcel.reader.SheetVisibility;

/** Streams one sheet of an xlsx workbook. */
final class WorkbookRecords {

  private final String file;
  private final FileOrigin.Layout layout;
  private final RecordSink sink;

  WorkbookRecords(String file, FileOrigin.Layout layout, RecordSink sink) {
    this.file = file;
    this.layout = layout;
    this.sink = sink;
  }

  /** A zip file is read from its end, so the bytes are first copied to where that is possible. */
  void read(InputStream bytes) throws IOException {
    Path copy = Files.createTempFile("workbook-", ".xlsx");
    try {
      try (OutputStream output = Files.newOutputStream(copy)) {
        bytes.transferTo(output);
      }
      try (ReadableWorkbook workbook = parsing(() -> open(copy))) {
        read(
            workbook,
            new WorkbookCells(
                workbook.isDate1904(),
                parsing(() -> WorkbookGuard.awaitsCalculation(copy)),
                layout.zone()));
      }
    } finally {
      Files.deleteIfExists(copy);
    }
  }

  private ReadableWorkbook open(Path copy) throws IOException {
    WorkbookGuard.check(copy, file);
    return new ReadableWorkbook(
        copy.toFile(),
        new ReadingOptions(
            /* withCellFormat= */ WorkbookGuard.hasStyles(copy),
            /* cellInErrorIfParseError= */ true));
  }

  private void read(ReadableWorkbook workbook, WorkbookCells cells) {
    Sheet sheet = choose(workbook.getSheets().toList());

    CellRange range = layout.range();
    try (Stream<Row> rows = parsing(sheet::openStream)) {
      Iterator<Line> lines =
          rows.dropWhile(row -> row.getRowNum() < range.firstRow())
              .takeWhile(row -> row.getRowNum() <= range.lastRow())
              .map(row -> toLine(row, cells))
              .iterator();
      new TableLines(file, TableLines.Kind.SHEET, layout, sink)
          .read(
              new Iterator<>() {
                @Override
                public boolean hasNext() {
                  return parsing(lines::hasNext);
                }

                @Override
                public Line next() {
                  return lines.next();
                }
              });
    }
  }

  /** A name goes before a number. Without either, it is the first sheet that is not hidden. */
  private Sheet choose(List<Sheet> sheets) {
    List<String> names =
        sheets.stream().map(sheet -> requireNonNullElse(sheet.getName(), "")).toList();
    String wanted = layout.sheet();
    if (wanted == null) {
      Sheet first =
          sheets.stream()
              .filter(sheet -> sheet.getVisibility() == SheetVisibility.VISIBLE)
              .findFirst()
              .orElseThrow(this::damaged);
      if (sheets.size() > 1) {
        sink.assume("the sheet `" + first.getName() + "`");
      }
      return first;
    }
    int position = new FieldNames(names).find(wanted);
    if (position == FieldNames.ABSENT && wanted.matches("[1-9]\\d{0,3}")) {
      position = Integer.parseInt(wanted) - 1;
    }
    if (position == FieldNames.ABSENT || position >= sheets.size()) {
      throw new UnreadableSourceException(
          file + " has no sheet `" + wanted + "`. " + Suggestions.choose(wanted, names));
    }
    return sheets.get(position);
  }

  private Line toLine(Row row, WorkbookCells cells) {
    int end = Math.min(row.getCellCount(), layout.range().lastColumn());
    if (end > Limits.RECORD_FIELDS) {
      return new Line(row.getRowNum(), List.of(), JsonFlattener.TOO_LARGE);
    }
    List<Value> values = new ArrayList<>();
    long characters = 0;
    for (int column = layout.range().firstColumn() - 1; column < end; column++) {
      Value value;
      try {
        value = cells.read(row.getCell(column));
      } catch (ValueException pastALimit) {
        return new Line(row.getRowNum(), values, pastALimit.reason());
      }
      values.add(value);
      characters += value instanceof Value.Text ? value.text().length() : 0;
    }
    return new Line(
        row.getRowNum(),
        values,
        characters > Limits.RECORD_CHARACTERS ? JsonFlattener.TOO_LARGE : null);
  }

  /** The library fails on a damaged workbook in whatever way the damage leads to. */
  private <T> T parsing(Callable<T> step) {
    try {
      return step.call();
    } catch (UnreadableSourceException unreadable) {
      throw unreadable;
    } catch (Exception failure) {
      throw damaged();
    }
  }

  private UnreadableSourceException damaged() {
    return new UnreadableSourceException(
        file
            + " is damaged, cut short, or no xlsx workbook. Open it in a spreadsheet, and save it"
            + " again as .xlsx.");
  }
}
