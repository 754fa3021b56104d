package dev.composite.config.plan;

import static java.util.Objects.requireNonNullElse;

import dev.composite.config.connection.NamedConnection;
import dev.composite.config.definition.BoundDefinition;
import dev.composite.config.definition.Checks;
import dev.composite.config.definition.ConnectionDefinition;
import dev.composite.config.definition.Definition;
import dev.composite.config.definition.Kind;
import dev.composite.config.definition.Place;
import dev.composite.config.definition.ProblemCode;
import dev.composite.config.definition.Problems;
import dev.composite.config.value.FieldNames;
import dev.composite.config.value.Suggestions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Checks what a definition's targets have in common, and has their connectors plan the rest. */
final class TargetPlanner {
  private static final long DEFAULT_MAX_ROW_BYTES = 1_000_000;
  private static final Place BOUND = Place.of("bound");

  private final Definition definition;
  private final OutputPlan output;
  private final ConnectionResolver connections;
  private final Problems problems;
  private final List<Target> targets = new ArrayList<>();

  TargetPlanner(
      Definition definition, OutputPlan output, ConnectionResolver connections, Problems problems) {
    this.definition = definition;
    this.output = output;
    this.connections = connections;
    this.problems = problems;
  }

  List<Target> plan(List<SourcePlan> sources) {
    for (int index = 0; index < definition.bound().size(); index++) {
      plan(definition.bound().get(index), Kind.Use.TARGET, BOUND.at(index), sources);
    }
    if (!targets.isEmpty() && !output.collapses()) {
      sources.stream().filter(source -> !source.isKeyed()).forEach(this::warnOfNoKey);
    }
    Definition.ActivityDefinition activity = definition.activity();
    if (activity != null) {
      BoundDefinition unmapped =
          new BoundDefinition(activity.connection(), Map.of(), null, activity.settings());
      plan(unmapped, Kind.Use.ACTIVITY, Place.of("activity"), sources);
    }
    for (int index = 0; index < definition.notices().size(); index++) {
      Definition.Notify notify = definition.notices().get(index);
      plan(
          new BoundDefinition(notify.connection(), Map.of(), null, notify.settings()),
          Kind.Use.NOTICE,
          Place.of("notify").at(index),
          sources);
    }
    return List.copyOf(targets);
  }

  private void plan(BoundDefinition bound, Kind.Use use, Place place, List<SourcePlan> sources) {
    Checks checks = new Checks(place, problems);
    bound.settings().check(use, connections.connectors(), checks);
    if (bound.settings().options().orElse(null) instanceof TargetOptions options) {
      NamedConnection connection =
          connections.find(
              bound.connection(), bound.settings(), ConnectionDefinition.Direction.TARGET, checks);
      add(
          options.plan(
              new TargetContext(
                  connection, mapping(bound, place), written(bound), checks, knownColumns())),
          place,
          sources);
    }
  }

  /** Under {@code columns: all} without a map, the names are known only once the job runs. */
  private Optional<FieldNames> written(BoundDefinition bound) {
    return bound.map().isEmpty()
        ? knownColumns()
        : Optional.of(new FieldNames(List.copyOf(bound.map().keySet())));
  }

  private Optional<FieldNames> knownColumns() {
    return output.allFields() ? Optional.empty() : Optional.of(new FieldNames(columnNames()));
  }

  private Target.Mapping mapping(BoundDefinition bound, Place place) {
    FieldNames columns = new FieldNames(columnNames());
    for (Map.Entry<String, String> entry : bound.map().entrySet()) {
      Place at = place.at("map").at(entry.getKey());
      String column = entry.getValue();
      if (entry.getKey().isBlank()) {
        problems.invalid(at, "Give `" + column + "` a name in the target.");
      } else if (!output.allFields() && !columns.has(column)) {
        String mend =
            "an entry is `target name: column`. " + Suggestions.choose(column, columns.names());
        problems.add(
            at,
            ProblemCode.UNKNOWN_COLUMN,
            "The composite has no column `" + column + "`; " + mend);
      }
    }
    long maxRowBytes = requireNonNullElse(bound.maxRowBytes(), DEFAULT_MAX_ROW_BYTES);
    if (maxRowBytes == 0) {
      problems.invalid(place.at("maxRowBytes"), "No row would fit. Write a size above zero.");
    }
    return new Target.Mapping(bound.map(), maxRowBytes);
  }

  private void add(Target target, Place place, List<SourcePlan> sources) {
    if (targets.stream().anyMatch(earlier -> earlier.label().equals(target.label()))) {
      problems.add(
          place,
          ProblemCode.DUPLICATE_TARGET,
          "`" + target.label() + "` is already written. Name another.");
    }
    if (sources.stream()
        .anyMatch(
            source ->
                source.origin().isStream() && source.origin().location().equals(target.label()))) {
      problems.add(
          place,
          ProblemCode.DEPENDENCY_CYCLE,
          "`%s` is also a source, so the composite would read itself. Name another."
              .formatted(target.label()));
    }
    targets.add(target);
  }

  private void warnOfNoKey(SourcePlan source) {
    problems.add(
        Place.of("sources").at(source.index()),
        ProblemCode.UNSTABLE_ROW_KEY,
        ("`%s` has no `key`, so an edit there reaches a bound table as a removal and an insert, and"
                + " breaks the app's links. Give the source or the composite a `key`.")
            .formatted(source.alias()));
  }

  private List<String> columnNames() {
    return output.publishedColumns();
  }
}
