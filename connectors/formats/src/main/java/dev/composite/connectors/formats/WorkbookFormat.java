package dev.composite.connectors.formats;

import dev.composite.config.definition.Options;
import dev.composite.config.plan.Origin;
import dev.composite.spi.Format;
import dev.composite.spi.RecordSink;
import dev.composite.spi.SourceFile;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;

/** A sheet of an .xlsx workbook. */
final class WorkbookFormat implements Format {
  private static final String ZIP = "504b0304";
  private static final String OLD_OFFICE = "d0cf11e0";

  @Override
  public List<String> names() {
    return List.of("xlsx");
  }

  @Override
  public List<String> extensions() {
    return List.of("xlsx", "xlsm");
  }

  @Override
  public Optional<Class<? extends Options>> options() {
    return Optional.of(LayoutOptions.class);
  }

  @Override
  public Likeness likeness(byte[] start) {
    return List.of(ZIP, OLD_OFFICE).contains(signature(start)) ? Likeness.CERTAIN : Likeness.NONE;
  }

  @Override
  public void read(SourceFile source, Origin.Reading reading, RecordSink sink) throws IOException {
    InputFile file = new InputFile(source, reading);
    TotalRows.Pass pass = rows -> read(file, rows);
    TotalRows.read(file, sink, pass, pass);
  }

  private static void read(InputFile file, TableSink rows) throws IOException {
    try (BufferedInputStream bytes = new BufferedInputStream(file.source().opener().open())) {
      switch (signature(DecodedText.peek(bytes, 4))) {
        case ZIP -> new WorkbookRecords(file, rows).read(bytes);
        case OLD_OFFICE ->
            throw file.refusal(
                "is an .xls workbook, or one with a password. Save it as .xlsx, without one.");
        default -> {
          // Where it is empty or a web page, that says more.
          TextFile.read(file, rows::assume, text -> {});
          throw TextFile.notAWorkbook(file);
        }
      }
    }
  }

  private static String signature(byte[] start) {
    return HexFormat.of().formatHex(Arrays.copyOf(start, 4));
  }
}
