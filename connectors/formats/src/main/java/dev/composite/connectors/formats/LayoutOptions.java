package dev.composite.connectors.formats;

import dev.composite.config.definition.Checks;
import dev.composite.config.definition.Options;
import java.nio.charset.Charset;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a definition may say of the inside of its files. One glob may match several formats. */
record LayoutOptions(
    @Help("A workbook's sheet, by name or number.") @Nullable String sheet,
    @Help("The cells of a sheet to read, such as A5:F15.") @Nullable String range,
    @Help("The field names, for a file that has no header.") List<String> header,
    @Help("The number of the header's line, or of its row in a sheet.") @Nullable Long headerRow,
    @Help("The dotted path of the array that holds a JSON file's records.")
        @Nullable String records,
    @Help("What to take as the file has it, and not as a person would see it.")
        List<AsWritten> asWritten,
    @Help("The character between cells.") @Nullable String delimiter,
    @Help("The file's encoding, where it is not told rightly from the text.")
        @Nullable String encoding)
    implements Options {

  @Override
  public void check(Checks checks) {
    if (headerRow != null && headerRow < 1) {
      checks.invalid(
          "headerRow",
          "`headerRow` counts from 1. For a file without a header, give its names in `header`.");
    }
    if (records != null && records.isBlank()) {
      checks.invalid(
          "records",
          "Write the dotted path of the array that holds the records, as in data.orders.");
    }
    if (range != null && CellRange.parse(range).isEmpty()) {
      checks.invalid(
          "range",
          "Write the first and the last cell, as in A5:F15, or A5:F for all rows below. The sheet"
              + " goes in `sheet`.");
    }
    if (delimiter != null && !delimiter.matches("tab|\\\\t|[^\"\r\n\\x{10000}-\\x{10FFFF}]")) {
      checks.invalid(
          "delimiter", "`delimiter` must be one character, such as \";\", or the word tab.");
    }
    if (encoding != null
        && !(encoding.matches("\\p{Alnum}[\\w+.:-]*") && Charset.isSupported(encoding))) {
      checks.invalid(
          "encoding",
          "There is no such encoding. Write one such as UTF-8, UTF-16 or windows-1252.");
    }
  }
}
