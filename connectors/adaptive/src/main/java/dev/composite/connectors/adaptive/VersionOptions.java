package dev.composite.connectors.adaptive;

import static java.util.Objects.requireNonNullElse;

import dev.composite.config.definition.Checks;
import dev.composite.config.definition.Options.Help;
import dev.composite.config.plan.Target;
import dev.composite.config.plan.TargetContext;
import dev.composite.config.plan.TargetOptions;
import dev.composite.config.value.FieldNames;
import dev.composite.config.value.Suggestions;
import dev.composite.spi.WholeTableTarget;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A target that is a modeled sheet, or cells. */
record VersionOptions(
    @Help("An Adaptive Planning version, by name.") String version,
    @Help("A modeled sheet, whose rows are replaced.") @Nullable String sheet,
    @Help("It must be true for a modeled sheet, all of whose rows are replaced.")
        @Nullable Boolean overwrite,
    @Help(
            "The column that has each cell's period: a code such as 01/2027, or a date in that"
                + " month.")
        @Nullable String period,
    @Help("The column that has each cell's value.") @Nullable String value,
    @Help("The cube sheet that the cells are in. Without it they are standard accounts'.")
        @Nullable String cube,
    @Help("The cells' currency: a code, or local for each level's own. Default the top level's.")
        @Nullable String currency,
    @Help(WholeTableTarget.EVERY) @Nullable Duration every)
    implements TargetOptions {

  @Override
  public void check(Checks checks) {
    Structure.checkCurrencyProperty(currency, sheet, checks);
    if (sheet == null) {
      if (period == null || value == null) {
        checks.missing(
            period == null ? "period" : "value",
            "Add `sheet` to replace a modeled sheet, or `period` and `value` to write one cell a"
                + " row.");
      }
      if (overwrite != null) {
        checks.noEffect("overwrite", "cells");
      }
    } else if (period != null || value != null || cube != null) {
      checks.invalid(
          "sheet",
          "Keep either `sheet`, for a modeled sheet, or `period` and `value`, for cells. A cube"
              + " sheet goes in `cube`.");
    } else if (!Boolean.TRUE.equals(overwrite)) {
      checks.missing(
          "overwrite",
          "Every row of the sheet is replaced, also those that people have entered. Add `overwrite:"
              + " true` to agree.");
    }
  }

  @Override
  public String name() {
    return version
        + "/"
        + Stream.of(sheet, cube).filter(Objects::nonNull).findFirst().orElse("standard");
  }

  /** Each composite clears only the cells that it has written. */
  @Override
  public boolean isShared() {
    return sheet == null;
  }

  @Override
  public Target plan(TargetContext target) {
    Duration pace = requireNonNullElse(every, WholeTableTarget.USUALLY_EVERY);
    if (sheet != null || period == null || value == null) {
      return new BoundSheet(
          target.connection(),
          name(),
          target.mapping(),
          version,
          requireNonNullElse(sheet, ""),
          pace);
    }
    Checks checks = target.checks();
    Map<String, String> columns = new LinkedHashMap<>(target.mapping().columns());
    include("period", period, columns, target);
    include("value", value, columns, target);
    for (String required : List.of("Account", "Level")) {
      if (target.written().filter(names -> !names.has(required)).isPresent()) {
        checks.missing(
            "map",
            "A cell needs its %s. Add it to `map`, as in `map: {Account: account, Level: level}`."
                .formatted(required));
      }
    }
    return new BoundCells(
        target.connection(),
        name(),
        new Target.Mapping(columns, target.mapping().maxRowBytes()),
        version,
        cube,
        period,
        value,
        currency,
        pace);
  }

  /** The two columns are sent whether or not `map` has them. */
  private static void include(
      String property, String column, Map<String, String> mapped, TargetContext target) {
    if (new FieldNames(List.copyOf(mapped.keySet())).has(column)) {
      return;
    }
    Checks checks = target.checks();
    Optional<FieldNames> known = target.columns();
    if (known.isPresent() && !known.get().has(column)) {
      String mend = Suggestions.choose(column, known.get().names());
      checks.invalid(property, "The composite has no column `" + column + "`. " + mend);
    } else if (!mapped.isEmpty() && known.isEmpty()) {
      checks.invalid(
          property, "With `map`, cells cannot come from `columns: all`. List the columns.");
    } else if (!mapped.isEmpty()) {
      mapped.put(column, column);
    }
  }
}
