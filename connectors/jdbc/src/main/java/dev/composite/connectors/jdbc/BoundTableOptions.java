package dev.composite.connectors.jdbc;

import static java.util.Objects.requireNonNullElse;

import dev.composite.config.definition.Checks;
import dev.composite.config.definition.Options.Help;
import dev.composite.config.definition.Place;
import dev.composite.config.definition.ProblemCode;
import dev.composite.config.definition.Problems;
import dev.composite.config.plan.Target;
import dev.composite.config.plan.TargetContext;
import dev.composite.config.plan.TargetOptions;
import dev.composite.config.value.FieldNames;
import dev.composite.config.value.Suggestions;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A target that is a table. */
record BoundTableOptions(
    @Help("The database table to write.") String table,
    @Help("mark (default) keeps a removed row; delete deletes it.") @Nullable OnRemove onRemove,
    @Help("The table for link-broken records.") @Nullable String events,
    @Help("Target columns by which the app's own rows are adopted.") List<String> matchOn,
    @Help("Target column: value, for inserts only.") Map<String, String> defaults,
    @Help("Whether each window is applied in one transaction. Default true.")
        @Nullable Boolean atomic)
    implements TargetOptions {
  enum OnRemove {
    MARK,
    DELETE
  }

  @Override
  public String name() {
    return table;
  }

  @Override
  public Target plan(TargetContext target) {
    Checks checks = target.checks();
    if (events != null && (events.isBlank() || events.equals(table))) {
      checks.invalid("events", "Link-broken records need a table of their own. Name another.");
    }
    target.written().ifPresent(written -> check(written, checks.place(), checks.problems()));
    boolean deletes = onRemove == OnRemove.DELETE;
    String records = requireNonNullElse(events, table + "_events");
    return new BoundTable(
        target.connection(),
        table,
        target.mapping(),
        deletes,
        records,
        matchOn,
        defaults,
        !Boolean.FALSE.equals(atomic));
  }

  private void check(FieldNames written, Place place, Problems problems) {
    for (String name : matchOn) {
      if (!written.has(name)) {
        problems.add(
            place.at("matchOn"),
            ProblemCode.UNKNOWN_COLUMN,
            "Rows are adopted by columns that the composite writes, and `%s` is not one. %s"
                .formatted(name, Suggestions.choose(name, written.names())));
      }
    }
    for (String name : defaults.keySet()) {
      if (written.has(name)) {
        problems.add(
            place.at("defaults").at(name),
            ProblemCode.CONFLICTING_PROPERTIES,
            "The composite writes `%s`, so it takes no default. Use COALESCE in its formula."
                .formatted(name));
      }
    }
  }
}
