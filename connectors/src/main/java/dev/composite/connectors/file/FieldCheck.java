package dev.composite.connectors.file;

import static java.util.stream.Collectors.joining;

import dev.composite.config.definition.Place;
import dev.composite.config.definition.ProblemCode;
import dev.composite.config.definition.Problems;
import dev.composite.config.plan.FieldUse;
import dev.composite.config.plan.Plan;
import dev.composite.config.plan.SourcePlan;
import dev.composite.config.value.FieldNames;
import dev.composite.config.value.Suggestions;
import dev.composite.connectors.record.RawRecord;
import dev.composite.connectors.record.RecordShaper;
import dev.composite.connectors.record.UnreadableSourceException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * Warns of fields that a definition reads and that no sampled row has. They may still appear later.
 */
public final class FieldCheck {
  private static final int SAMPLED_ROWS = 5_000;

  private record Sample(Set<String> rawFields, RecordShaper shaper) {
    List<String> fields(FieldUse.Moment moment) {
      return moment == FieldUse.Moment.BEFORE_RENAME ? List.copyOf(rawFields) : shaper.fieldsSeen();
    }
  }

  private FieldCheck() {}

  public static void check(Plan plan, List<FieldUse> uses, Problems problems) {
    List<Sample> samples =
        plan.sources().stream().map(source -> sample(plan, source, problems)).toList();
    for (FieldUse use : uses) {
      List<SourcePlan> sources =
          plan.sources().stream()
              .filter(source -> (use.sources() & (1L << source.index())) != 0)
              .toList();
      List<FieldNames> fields =
          sources.stream()
              .map(source -> new FieldNames(samples.get(source.index()).fields(use.moment())))
              .toList();
      if (fields.stream().noneMatch(names -> names.names().isEmpty() || names.has(use.field()))) {
        String aliases =
            sources.stream().map(source -> "`" + source.alias() + "`").collect(joining(" or "));
        List<String> known =
            fields.stream().flatMap(names -> names.names().stream()).distinct().toList();
        problems.add(
            use.place(),
            ProblemCode.UNKNOWN_FIELD,
            "No sampled row of "
                + aliases
                + " has a field `"
                + use.field()
                + "`, so it is empty. "
                + Suggestions.choose(use.field(), known));
      }
    }
  }

  private static Sample sample(Plan plan, SourcePlan source, Problems problems) {
    Sample sample = new Sample(new LinkedHashSet<>(), new RecordShaper(plan, source));
    Sampler sampler = new Sampler(sample);
    try {
      FileListing listing = new FileListing(source.origin());
      List<SourceFile> files = listing.list();
      if (files.isEmpty() && !source.origin().readsChanges()) {
        throw listing.nothingMatches();
      }
      files.stream()
          .takeWhile(file -> sampler.rows < SAMPLED_ROWS)
          .forEach(file -> FileRecords.read(file, source.origin(), sampler));
    } catch (UnreadableSourceException unreadable) {
      problems.add(
          Place.of("sources").at(source.index()),
          ProblemCode.SOURCE_UNREADABLE,
          unreadable.reason());
    }
    return sample;
  }

  private static final class Sampler implements RecordSink {
    private final Sample sample;
    private int rows;

    Sampler(Sample sample) {
      this.sample = sample;
    }

    @Override
    public void header(String file, FieldNames fields) {
      sample.rawFields().addAll(fields.names());
      sample.shaper().seeHeader(file, fields);
    }

    @Override
    public boolean record(RawRecord record) {
      sample.rawFields().addAll(record.fields().names());
      sample.shaper().shape(record);
      return ++rows < SAMPLED_ROWS;
    }
  }
}
