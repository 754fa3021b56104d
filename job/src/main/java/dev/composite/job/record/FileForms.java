package dev.composite.job.record;

import static java.util.Objects.requireNonNull;

import dev.composite.config.plan.Plan;
import dev.composite.config.plan.SourcePlan;
import dev.composite.spi.ForwardingSink;
import dev.composite.spi.RawRecord;
import dev.composite.spi.RecordSink;
import dev.composite.spi.SourceFile;
import dev.composite.spi.files.FileRecords;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The forms of files that are read together. A column that cannot tell its own takes what the other
 * columns of its file show or, failing any sign there, what the rest of the source does.
 */
public final class FileForms {
  private static final long TELLING_RECORDS = 1_000;
  private static final long ALL = Long.MAX_VALUE;

  private final SourcePlan source;
  private final List<SourceFile> files;
  private final Conventions earlier;
  private final long mostRecords;
  private final Map<SourceFile, FormSurvey> surveys = new HashMap<>();
  private final Map<SourceFile, Signs> signs = new HashMap<>();
  private @Nullable Conventions ofSource;
  private boolean isPartial;

  private FileForms(
      Plan plan,
      SourcePlan source,
      List<SourceFile> files,
      Predicate<String> isRead,
      Map<String, Amounts> amounts,
      Conventions earlier,
      long mostRecords) {
    this.source = source;
    this.files = files;
    this.earlier = earlier;
    this.mostRecords = mostRecords;
    files.forEach(file -> surveys.put(file, new FormSurvey(plan, source, amounts, isRead)));
  }

  /** A batch is always asked for its signs, so they are taken in the same pass. */
  static FileForms ofBatches(
      Plan plan,
      SourcePlan source,
      List<SourceFile> files,
      Map<String, Amounts> amounts,
      Conventions earlier) {
    FileForms forms = new FileForms(plan, source, files, field -> true, amounts, earlier, ALL);
    forms.lookThrough(
        file -> forms.signs.computeIfAbsent(file, unseen -> new Signs(forms.surveyOf(file))));
    return forms;
  }

  /** Looks through all the files of a source. The predicate says which fields are read. */
  public static FileForms ofWhole(
      Plan plan, SourcePlan source, List<SourceFile> files, Predicate<String> isRead) {
    FileForms forms = unread(plan, source, files, isRead);
    forms.lookThrough(forms::surveyOf);
    return forms;
  }

  /** The same from each file's first records, which nearly always show all that the rest will. */
  public static FileForms guess(
      Plan plan, SourcePlan source, List<SourceFile> files, Predicate<String> isRead) {
    FileForms forms =
        new FileForms(
            plan, source, files, isRead, new HashMap<>(), Conventions.UNTOLD, TELLING_RECORDS);
    forms.lookThrough(forms::surveyOf);
    return forms;
  }

  /** It knows the forms once each file has been read into a sink from {@link #surveying}. */
  public static FileForms unread(
      Plan plan, SourcePlan source, List<SourceFile> files, Predicate<String> isRead) {
    return new FileForms(plan, source, files, isRead, new HashMap<>(), Conventions.UNTOLD, ALL);
  }

  /** Looks at a file's records on their way to another sink. */
  public RecordSink surveying(SourceFile file, RecordSink sink) {
    return surveyOf(file).beside(sink);
  }

  /** Whether a guess has left any record out. */
  public boolean isPartial() {
    return isPartial;
  }

  public boolean agreeWith(FileForms other) {
    return files.stream().allMatch(file -> of(file).agreeWith(other.of(file)));
  }

  public CellForms of(SourceFile file) {
    FormSurvey survey = surveyOf(file);
    return survey.forms(FileConventions.untold(survey.hasSemicolons()), () -> around(file));
  }

  /** What each record of a batch is kept with, for {@link KeptForms}. */
  public String conventionsOf(SourceFile file) {
    return FileConventions.of(signsOf(file), surveyOf(file), around(file), source.shaping())
        .write();
  }

  private FormSurvey surveyOf(SourceFile file) {
    return requireNonNull(surveys.get(file));
  }

  private Conventions around(SourceFile file) {
    return signsOf(file).ofAll().or(this::ofSource);
  }

  private Conventions ofSource() {
    if (ofSource == null) {
      ofSource =
          files.stream().map(file -> signsOf(file).ofAll()).reduce(earlier, Conventions::and);
    }
    return ofSource;
  }

  private Signs signsOf(SourceFile file) {
    return signs.computeIfAbsent(
        file,
        unseen -> {
          Signs found = new Signs();
          read(file, found);
          return found;
        });
  }

  private void lookThrough(Function<SourceFile, RecordSink> sinkOf) {
    if (!source.needs().isEmpty()) {
      files.forEach(file -> read(file, sinkOf.apply(file)));
    }
  }

  private void read(SourceFile file, RecordSink sink) {
    FileRecords.read(
        file,
        source.origin().reading(),
        new ForwardingSink(sink) {
          private long records;

          @Override
          public boolean record(RawRecord record) {
            isPartial |= records == mostRecords;
            return records++ < mostRecords && super.record(record);
          }
        });
  }
}
