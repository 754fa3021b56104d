package dev.composite.connectors.sample;

import static java.util.stream.Collectors.joining;

import dev.composite.config.definition.Place;
import dev.composite.config.definition.ProblemCode;
import dev.composite.config.definition.Problems;
import dev.composite.config.plan.FieldUse;
import dev.composite.config.plan.Plan;
import dev.composite.config.plan.SourcePlan;
import dev.composite.config.value.FieldNames;
import dev.composite.config.value.Suggestions;
import dev.composite.connectors.record.UnreadableSourceException;
import java.util.List;

/**
 * Warns of fields that a definition reads and that no sampled row has. They may still appear later.
 * Topics, composites, and `url` or `reuse` connections are not sampled.
 */
public final class FieldCheck {
  private FieldCheck() {}

  public static void check(Plan plan, List<FieldUse> uses, Problems problems) {
    List<Sampler> samples =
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

  private static Sampler sample(Plan plan, SourcePlan source, Problems problems) {
    Sampler sampler = new Sampler(plan, source, 0, 0);
    try {
      sampler.readFields();
    } catch (UnreadableSourceException unreadable) {
      problems.add(
          Place.of("sources").at(source.index()),
          ProblemCode.SOURCE_UNREADABLE,
          unreadable.reason());
    }
    return sampler;
  }
}
