package dev.composite.job.record;

import static java.util.Objects.requireNonNull;

import dev.composite.config.plan.Plan;
import dev.composite.config.plan.SourcePlan;
import dev.composite.spi.RecordSink;
import dev.composite.spi.SourceFile;
import dev.composite.spi.files.FileRecords;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The forms of files that are read together. A column that cannot tell its own takes what the other
 * columns of its file show or, failing any sign there, what the rest of the source does.
 */
public final class FileForms {
  private final SourcePlan source;
  private final List<SourceFile> files;
  private final Conventions earlier;
  private final Map<SourceFile, FormSurvey> surveys = new HashMap<>();
  private final Map<SourceFile, Signs> signs = new HashMap<>();
  private @Nullable Conventions ofSource;

  FileForms(
      Plan plan,
      SourcePlan source,
      List<SourceFile> files,
      Predicate<String> isRead,
      Map<String, Amounts> amounts,
      Conventions earlier,
      boolean areBatches) {
    this.source = source;
    this.files = files;
    this.earlier = earlier;
    for (SourceFile file : files) {
      FormSurvey survey = new FormSurvey(plan, source, amounts, isRead);
      if (!source.needs().isEmpty()) {
        RecordSink sink = survey;
        if (areBatches) { // A batch is always asked for its signs, so they are taken in the same
          // pass.
          Signs found = new Signs(survey);
          signs.put(file, found);
          sink = found;
        }
        FileRecords.read(file, source.origin().reading(), sink);
      }
      surveys.put(file, survey);
    }
  }

  /** Looks through all the files of a source. The predicate says which fields are read. */
  public static FileForms ofWhole(
      Plan plan, SourcePlan source, List<SourceFile> files, Predicate<String> isRead) {
    return new FileForms(plan, source, files, isRead, new HashMap<>(), Conventions.UNTOLD, false);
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
          FileRecords.read(file, source.origin().reading(), found);
          return found;
        });
  }
}
