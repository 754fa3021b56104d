package dev.composite.config.plan;

import static java.util.Objects.requireNonNullElse;

import dev.composite.config.definition.BoundDefinition;
import dev.composite.config.definition.ConnectionDefinition;
import dev.composite.config.definition.Definition;
import dev.composite.config.definition.Place;
import dev.composite.config.definition.ProblemCode;
import dev.composite.config.definition.Problems;
import dev.composite.config.value.FieldNames;
import dev.composite.config.value.Suggestions;
import java.util.ArrayList;
import java.util.List;

/** Checks a definition's bound tables and topics, and its activity topic. */
final class TargetPlanner {
  private static final long DEFAULT_MAX_ROW_BYTES = 1_000_000;
  private static final Place BOUND = Place.of("bound");
  private static final ConnectionDefinition.Role TARGET = ConnectionDefinition.Role.TARGET;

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
      planBound(definition.bound().get(index), BOUND.at(index), sources);
    }
    if (!targets.isEmpty() && output.key().isEmpty()) {
      sources.stream().filter(source -> !source.isKeyed()).forEach(this::warnOfNoKey);
    }
    Definition.ActivityTopic activity = definition.activity();
    if (activity != null) {
      Place place = Place.of("activity");
      String topic = requireNonNullElse(activity.topic(), "");
      add(
          new Target.ActivityTopic(
              connections.broker(activity.connection(), topic, TARGET, place), topic),
          place,
          sources);
    }
    return List.copyOf(targets);
  }

  private void planBound(BoundDefinition bound, Place place, List<SourcePlan> sources) {
    String table = requireNonNullElse(bound.table(), "");
    if (!table.isBlank() && bound.topic() != null) {
      problems.add(
          place,
          ProblemCode.CONFLICTING_PROPERTIES,
          "A target is a `table` or a `topic`. Keep one.");
    } else if (bound.topic() != null) {
      add(planTopic(bound, bound.topic(), place), place, sources);
    } else if (!table.isBlank()) {
      add(planTable(bound, table, place), place, sources);
    } else {
      problems.add(
          place.at("table"),
          ProblemCode.MISSING_PROPERTY,
          "This target does not say what to write. Add `table` or `topic`.");
    }
  }

  private Target planTopic(BoundDefinition bound, String topic, Place place) {
    if (bound.onRemove() != null
        || bound.events() != null
        || !bound.matchOn().isEmpty()
        || !bound.defaults().isEmpty()) {
      problems.add(
          place,
          ProblemCode.NO_EFFECT,
          "`onRemove`, `events`, `matchOn` and `defaults` are only for a table. Remove them.");
    }
    return new Target.Topic(
        connections.broker(bound.connection(), topic, TARGET, place),
        topic,
        mapping(bound, place),
        requireNonNullElse(bound.format(), BoundDefinition.MessageFormat.CHANGES));
  }

  private Target planTable(BoundDefinition bound, String table, Place place) {
    if (bound.format() != null) {
      problems.add(
          place.at("format"), ProblemCode.NO_EFFECT, "`format` is only for a topic. Remove it.");
    }
    String events = requireNonNullElse(bound.events(), table + "_events");
    if (events.isBlank() || events.equals(table)) {
      problems.add(
          place.at("events"),
          ProblemCode.INVALID_VALUE,
          "Link-broken records need a table of their own. Name another.");
    }
    checkWrittenColumns(bound, place);
    return new Target.Table(
        connections.database(bound.connection(), TARGET, place),
        table,
        mapping(bound, place),
        bound.onRemove() == BoundDefinition.OnRemove.DELETE,
        events,
        bound.matchOn(),
        bound.defaults());
  }

  private Target.Mapping mapping(BoundDefinition bound, Place place) {
    FieldNames columns = new FieldNames(columnNames());
    bound
        .map()
        .forEach(
            (name, column) -> {
              if (name.isBlank()) {
                problems.add(
                    place.at("map").at(name),
                    ProblemCode.INVALID_VALUE,
                    "Give `" + column + "` a name in the target.");
              } else if (!output.allFields() && !columns.has(column)) {
                problems.add(
                    place.at("map").at(name),
                    ProblemCode.UNKNOWN_COLUMN,
                    "The composite has no column `"
                        + column
                        + "`; an entry is `target name: column`. "
                        + Suggestions.choose(column, columns.names()));
              }
            });
    long maxRowBytes = requireNonNullElse(bound.maxRowBytes(), DEFAULT_MAX_ROW_BYTES);
    if (maxRowBytes == 0) {
      problems.add(
          place.at("maxRowBytes"),
          ProblemCode.INVALID_VALUE,
          "No row would fit. Write a size above zero.");
    }
    return new Target.Mapping(bound.map(), maxRowBytes);
  }

  /** Under {@code columns: all} without a map, the names are known only once the job runs. */
  private void checkWrittenColumns(BoundDefinition bound, Place place) {
    if (output.allFields() && bound.map().isEmpty()) {
      return;
    }
    FieldNames written =
        new FieldNames(bound.map().isEmpty() ? columnNames() : List.copyOf(bound.map().keySet()));
    for (String name : bound.matchOn()) {
      if (!written.has(name)) {
        problems.add(
            place.at("matchOn"),
            ProblemCode.UNKNOWN_COLUMN,
            "Rows are adopted by columns that the composite writes, and `"
                + name
                + "` is not one. "
                + Suggestions.choose(name, written.names()));
      }
    }
    for (String name : bound.defaults().keySet()) {
      if (written.has(name)) {
        problems.add(
            place.at("defaults").at(name),
            ProblemCode.CONFLICTING_PROPERTIES,
            "The composite writes `"
                + name
                + "`, so it takes no default. Use COALESCE in its formula.");
      }
    }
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
                source.origin() instanceof TopicOrigin topic
                    && topic.location().equals(target.label()))) {
      problems.add(
          place,
          ProblemCode.DEPENDENCY_CYCLE,
          "`"
              + target.label()
              + "` is also a source, so the composite would read itself. Name another topic.");
    }
    targets.add(target);
  }

  private void warnOfNoKey(SourcePlan source) {
    problems.add(
        Place.of("sources").at(source.index()),
        ProblemCode.UNSTABLE_ROW_KEY,
        "`"
            + source.alias()
            + "` has no `key`, so an edit there reaches a bound table as a removal and an insert,"
            + " and breaks the app's links. Give the source or the composite a `key`.");
  }

  private List<String> columnNames() {
    return output.columns().stream().map(OutputPlan.Column::name).toList();
  }
}
