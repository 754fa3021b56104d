package dev.composite.config.plan;

import static java.util.Objects.requireNonNullElse;

import dev.composite.config.connection.NamedConnection;
import dev.composite.config.definition.BoundDefinition;
import dev.composite.config.definition.Checks;
import dev.composite.config.definition.ConnectionDefinition;
import dev.composite.config.definition.Definition;
import dev.composite.config.definition.Kind;
import dev.composite.config.definition.ProblemCode;
import dev.composite.config.value.FieldNames;
import dev.composite.config.value.Suggestions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Checks what a definition's targets have in common, and has their connectors plan the rest. */
record TargetPlanner(OutputPlan output, List<SourcePlan> sources, ConnectionResolver connections) {
  private static final long DEFAULT_MAX_ROW_BYTES = 1_000_000;

  List<Target> plan(Definition definition, Checks checks) {
    List<Target> targets = new ArrayList<>();
    for (int index = 0; index < definition.bound().size(); index++) {
      add(definition.bound().get(index), Kind.Use.TARGET, checks.at("bound").at(index), targets);
    }
    for (SourcePlan source : sources) {
      if (!targets.isEmpty() && !output.collapses() && !source.isKeyed()) {
        warnOfNoKey(source, checks.at("sources").at(source.index()));
      }
    }
    Definition.ActivityDefinition activity = definition.activity();
    if (activity != null) {
      BoundDefinition unmapped =
          new BoundDefinition(activity.connection(), Map.of(), null, activity.settings());
      add(unmapped, Kind.Use.ACTIVITY, checks.at("activity"), targets);
    }
    for (int index = 0; index < definition.notices().size(); index++) {
      Definition.Notify notify = definition.notices().get(index);
      BoundDefinition unmapped =
          new BoundDefinition(notify.connection(), Map.of(), null, notify.settings());
      add(unmapped, Kind.Use.NOTICE, checks.at("notify").at(index), targets);
    }
    return List.copyOf(targets);
  }

  private void add(BoundDefinition bound, Kind.Use use, Checks here, List<Target> targets) {
    bound.settings().check(use, connections.connectors(), here);
    if (bound.settings().options().orElse(null) instanceof TargetOptions options) {
      Target target = options.plan(contextOf(bound, here));
      checkLabel(target.label(), targets, here);
      targets.add(target);
    }
  }

  /** Under {@code columns: all} without a map, the names are known only once the job runs. */
  private TargetContext contextOf(BoundDefinition bound, Checks here) {
    NamedConnection connection =
        connections.find(
            bound.connection(), bound.settings(), ConnectionDefinition.Direction.TARGET, here);
    Optional<FieldNames> columns =
        output.allFields()
            ? Optional.empty()
            : Optional.of(new FieldNames(output.publishedColumns()));
    Optional<FieldNames> written =
        bound.map().isEmpty()
            ? columns
            : Optional.of(new FieldNames(List.copyOf(bound.map().keySet())));
    return new TargetContext(connection, mapping(bound, columns, here), written, here, columns);
  }

  private static Target.Mapping mapping(
      BoundDefinition bound, Optional<FieldNames> columns, Checks here) {
    for (Map.Entry<String, String> entry : bound.map().entrySet()) {
      Checks at = here.at("map").at(entry.getKey());
      String column = entry.getValue();
      if (entry.getKey().isBlank()) {
        at.invalid("Give `" + column + "` a name in the target.");
      } else if (columns.isPresent() && !columns.get().has(column)) {
        at.report(
            ProblemCode.UNKNOWN_COLUMN,
            "The composite has no column `%s`; an entry is `target name: column`. %s"
                .formatted(column, Suggestions.choose(column, columns.get().names())));
      }
    }
    long maxRowBytes = requireNonNullElse(bound.maxRowBytes(), DEFAULT_MAX_ROW_BYTES);
    if (maxRowBytes == 0) {
      here.invalid("maxRowBytes", "No row would fit. Write a size above zero.");
    }
    return new Target.Mapping(bound.map(), maxRowBytes);
  }

  private void checkLabel(String label, List<Target> earlier, Checks here) {
    if (earlier.stream().map(Target::label).anyMatch(label::equals)) {
      here.report(
          ProblemCode.DUPLICATE_TARGET, "`" + label + "` is already written. Name another.");
    }
    Stream<Origin> streams = sources.stream().map(SourcePlan::origin).filter(Origin::isStream);
    if (streams.map(Origin::location).anyMatch(label::equals)) {
      here.report(
          ProblemCode.DEPENDENCY_CYCLE,
          "`" + label + "` is also a source, so the composite would read itself. Name another.");
    }
  }

  private static void warnOfNoKey(SourcePlan source, Checks here) {
    here.report(
        ProblemCode.UNSTABLE_ROW_KEY,
        ("`%s` has no `key`, so an edit there reaches a bound table as a removal and an insert, and"
                + " breaks the app's links. Give the source or the composite a `key`.")
            .formatted(source.alias()));
  }
}
