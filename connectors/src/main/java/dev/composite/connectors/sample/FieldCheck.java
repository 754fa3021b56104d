package dev.composite.connectors.sample;

import static java.util.stream.Collectors.joining;

import dev.composite.config.definition.Place;
import dev.composite.config.definition.ProblemCode;
import dev.composite.config.definition.Problems;
import dev.composite.config.plan.DatabaseOrigin;
import dev.composite.config.plan.FieldUse;
import dev.composite.config.plan.FileOrigin;
import dev.composite.config.plan.Plan;
import dev.composite.config.plan.SourcePlan;
import dev.composite.config.value.FieldNames;
import dev.composite.config.value.FieldType;
import dev.composite.config.value.Suggestions;
import dev.composite.connectors.debezium.DebeziumEvents;
import dev.composite.connectors.file.FileListing;
import dev.composite.connectors.file.FileRecords;
import dev.composite.connectors.file.SourceFile;
import dev.composite.connectors.jdbc.TableRecords;
import dev.composite.connectors.record.RawRecord;
import dev.composite.connectors.record.RecordShaper;
import dev.composite.connectors.record.RecordSink;
import dev.composite.connectors.record.UnreadableSourceException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Warns of fields that a definition reads and that no sampled row has. They may still appear later.
 * Topics and composites are not sampled.
 */
public final class FieldCheck {
  private static final int SAMPLED_ROWS = 5_000;

  private record Sample(Set<String> rawFields, RecordShaper shaper) {
    List<String> fields(FieldUse.Moment moment) {
      return moment == FieldUse.Moment.BEFORE_RENAME
          ? List.copyOf(rawFields)
          : shaper.schema().names();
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
    Sampler sampler =
        new Sampler(
            sample,
            source.origin().reading().debezium()
                ? new DebeziumEvents(sample.shaper(), plan.zone())
                : null);
    try {
      if (source.origin() instanceof FileOrigin files) {
        sampleFiles(files, sampler);
      } else if (source.origin() instanceof DatabaseOrigin table) {
        new TableRecords(table, List.of(), plan.zone()).readHeader(sampler);
      }
    } catch (UnreadableSourceException unreadable) {
      problems.add(
          Place.of("sources").at(source.index()),
          ProblemCode.SOURCE_UNREADABLE,
          unreadable.reason());
    }
    return sample;
  }

  private static void sampleFiles(FileOrigin origin, Sampler sampler) {
    FileListing listing = new FileListing(origin);
    List<SourceFile> files = listing.list();
    if (files.isEmpty() && !origin.reading().changes()) {
      throw listing.nothingMatches();
    }
    files.stream()
        .takeWhile(file -> sampler.rows < SAMPLED_ROWS)
        .forEach(file -> FileRecords.read(file, origin, sampler));
  }

  private static final class Sampler implements RecordSink {
    private final Sample sample;
    private final @Nullable DebeziumEvents events;
    private int rows;

    Sampler(Sample sample, @Nullable DebeziumEvents events) {
      this.sample = sample;
      this.events = events;
    }

    @Override
    public void header(String file, FieldNames fields, Map<String, FieldType> types) {
      sample.rawFields().addAll(fields.names());
      sample.shaper().seeHeader(file, fields, types);
    }

    @Override
    public boolean record(RawRecord record) {
      RawRecord row = events == null ? record : events.decode(record).after();
      if (row != null) {
        sample.rawFields().addAll(row.fields().names());
        sample.shaper().shape(row);
      }
      return ++rows < SAMPLED_ROWS;
    }
  }
}
