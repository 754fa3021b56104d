package dev.composite.config.plan;

import static java.util.Objects.requireNonNullElse;

import dev.composite.config.definition.Place;
import dev.composite.config.definition.ProblemCode;
import dev.composite.config.definition.Problems;
import dev.composite.config.definition.SourceDefinition;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Checks where one source reads from. */
final class OriginPlanner {
  private static final Duration LOCAL_POLL = Duration.ofSeconds(1);
  private static final Duration REMOTE_POLL = Duration.ofSeconds(30);
  private static final Pattern WORKBOOK = Pattern.compile("(?i)\\.xls[xm]?$");

  private final SourceDefinition source;
  private final Place place;
  private final Problems problems;

  OriginPlanner(SourceDefinition source, Place place, Problems problems) {
    this.source = source;
    this.place = place;
    this.problems = problems;
  }

  FileOrigin plan(Path workspace) {
    checkKind();
    String location = requireNonNullElse(source.file(), "");
    boolean readsChanges = source.read() == SourceDefinition.Read.CHANGES;
    if (readsChanges && source.key().isEmpty()) {
      problems.add(
          place.at("key"),
          ProblemCode.MISSING_PROPERTY,
          "`read: changes` updates rows by their key. Add `key`, as in `key: [id]`.");
    }
    boolean remote = FileOrigin.isUri(location) && !location.startsWith("file:");
    return new FileOrigin(
        workspace.toString(),
        location,
        source.format(),
        source.header(),
        delimiter(),
        decimalComma(),
        encoding(),
        readsChanges,
        source.onBadRecord() == SourceDefinition.OnBadRecord.FAIL,
        requireNonNullElse(source.every(), remote ? REMOTE_POLL : LOCAL_POLL));
  }

  private void checkKind() {
    String file = source.file();
    long kinds =
        Stream.of(file, source.table(), source.query(), source.topic(), source.composite())
            .filter(Objects::nonNull)
            .count();
    if (kinds == 0 || (file != null && file.isBlank())) {
      problems.add(
          place.at("file"),
          ProblemCode.MISSING_PROPERTY,
          "This source does not say what to read. Add `file`, as in `file: orders.csv`.");
    } else if (kinds > 1) {
      problems.add(
          place,
          ProblemCode.CONFLICTING_PROPERTIES,
          "A source has only one of `file`, `table`, `query`, `topic` and `composite`. Keep one.");
    } else if (file == null || source.connection() != null) {
      notSupported(
          "Only files can be read in this version. Export the rows to a CSV or JSON file.");
    } else if (isWorkbook(file)) {
      notSupported("Workbooks cannot be read in this version. Save the sheet as CSV.");
    } else if (source.format() == SourceDefinition.Format.DEBEZIUM) {
      notSupported(
          "Debezium events cannot be read in this version. Export the table's rows instead.");
    } else if (source.lookback() != null) {
      problems.add(
          place.at("lookback"),
          ProblemCode.NO_EFFECT,
          "`lookback` is for databases and does nothing to a file. Remove it.");
    }
  }

  private boolean isWorkbook(String file) {
    return source.format() == SourceDefinition.Format.XLSX
        || source.sheet() != null
        || source.range() != null
        || (source.format() == null && WORKBOOK.matcher(file).find());
  }

  private void notSupported(String message) {
    problems.add(place, ProblemCode.NOT_SUPPORTED, message);
  }

  private @Nullable Character delimiter() {
    String delimiter = source.delimiter();
    if (delimiter == null) {
      return null;
    }
    if (delimiter.equals("tab") || delimiter.equals("\\t")) {
      return '\t';
    }
    if (delimiter.length() != 1 || "\"\r\n".contains(delimiter)) {
      problems.add(
          place.at("delimiter"),
          ProblemCode.INVALID_VALUE,
          "`delimiter` must be one character, such as \";\", or the word tab.");
      return null;
    }
    return delimiter.charAt(0);
  }

  private boolean decimalComma() {
    String mark = requireNonNullElse(source.decimal(), ".");
    if (!Set.of(".", ",", "point", "comma").contains(mark)) {
      problems.add(
          place.at("decimal"), ProblemCode.INVALID_VALUE, "`decimal` must be \".\" or \",\".");
    }
    return mark.equals(",") || mark.equals("comma");
  }

  private String encoding() {
    try {
      return Charset.forName(requireNonNullElse(source.encoding(), "UTF-8")).name();
    } catch (IllegalArgumentException unknown) {
      problems.add(
          place.at("encoding"),
          ProblemCode.INVALID_VALUE,
          "There is no such encoding. Write one such as UTF-8, UTF-16 or windows-1252.");
      return "UTF-8";
    }
  }
}
