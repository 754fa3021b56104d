package dev.composite.host.sample;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.composite.config.definition.Place;
import dev.composite.config.definition.ProblemCode;
import dev.composite.config.definition.Problems;
import dev.composite.config.plan.CompositeOrigin;
import dev.composite.config.plan.FieldUse;
import dev.composite.config.plan.Layouts;
import dev.composite.config.plan.Plan;
import dev.composite.config.plan.SourcePlan;
import dev.composite.config.value.FieldNames;
import dev.composite.config.value.Schema;
import dev.composite.config.value.Suggestions;
import dev.composite.config.workspace.DefinitionFile;
import dev.composite.config.workspace.Workspace;
import dev.composite.job.record.HeaderCheck;
import dev.composite.spi.ConnectorException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Warns of fields that a definition reads and that no sampled row has. They may still appear later.
 * Another composite has the columns that its definition gives. Streams, downloads and reused
 * sources are not sampled.
 */
public record FieldCheck(Workspace workspace) {

  /** Adds to the problems of a file that has a plan. */
  public void check(DefinitionFile file) {
    Plan plan = requireNonNull(file.plan());
    Problems problems = file.problems();
    List<Sampler> samples =
        plan.sources().stream().map(source -> sample(plan, source, problems)).toList();
    for (FieldUse use : file.fieldUses()) {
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
        String lack =
            sources.stream().allMatch(source -> source.origin() instanceof CompositeOrigin)
                ? "The composite that " + aliases + " reads has no column `"
                : "No sampled row of " + aliases + " has a field `";
        String effect =
            sources.stream().allMatch(source -> HeaderCheck.mayLack(plan, source, use.field()))
                ? "`, so it is empty. "
                : "`, so the source is unreadable or, if it declares no fields, that one is empty."
                    + " ";
        String message = lack + use.field() + effect + Suggestions.choose(use.field(), known);
        problems.add(use.place(), ProblemCode.UNKNOWN_FIELD, message);
      }
    }
  }

  private Sampler sample(Plan plan, SourcePlan source, Problems problems) {
    Sampler sampler = new Sampler(plan, source, 0, 0);
    try {
      if (source.origin() instanceof CompositeOrigin upstream) {
        List<String> columns = columnsOf(upstream.location());
        if (!columns.isEmpty()) {
          sampler.header(upstream.location(), new FieldNames(columns), Map.of());
        }
      } else {
        sampler.readFields();
      }
    } catch (ConnectorException unreadable) {
      Place place = Place.of("sources").at(source.index());
      problems.add(place, ProblemCode.SOURCE_UNREADABLE, unreadable.reason());
    }
    return sampler;
  }

  /** None if they cannot be told. A composite in a cycle has no plan, so this ends. */
  private List<String> columnsOf(String id) {
    return workspace.planOf(id).map(this::columnsOf).orElse(List.of());
  }

  private List<String> columnsOf(Plan upstream) {
    if (!upstream.output().allFields()) {
      return upstream.output().publishedColumns();
    }
    Problems itsOwn = new Problems(workspace.folder());
    List<Schema> fields = new ArrayList<>();
    for (SourcePlan source : upstream.sources()) {
      Sampler sampler = sample(upstream, source, itsOwn);
      fields.add(Schema.untyped(sampler.fields(FieldUse.NamingStep.AFTER_RENAME)));
    }
    return fields.contains(Schema.NONE) ? List.of() : Layouts.of(upstream, fields).names();
  }
}
