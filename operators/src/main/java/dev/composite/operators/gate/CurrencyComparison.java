package dev.composite.operators.gate;

import dev.composite.config.plan.FieldRef;
import dev.composite.config.plan.OutputPlan;
import dev.composite.config.plan.Plan;
import dev.composite.config.plan.Slot;
import dev.composite.config.table.ActivityCode;
import dev.composite.config.table.Finding;
import dev.composite.config.value.Currencies;
import dev.composite.config.value.Schema;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Finds the fields of a union whose amounts would be rolled up or compared across currencies. Each
 * source has dropped its own currency, so nothing after them could tell.
 */
record CurrencyComparison(Plan plan, List<Schema> schemas) {
  List<Finding> findings() {
    OutputPlan output = plan.output();
    return Stream.concat(
            output.rollups().stream().map(OutputPlan.Rollup::input),
            output.comparesRows() ? output.picks().stream() : Stream.empty())
        .flatMap(calculation -> calculation.inputs().stream())
        .distinct()
        .flatMap(field -> clashIn(field).stream())
        .toList();
  }

  private Optional<Finding> clashIn(FieldRef field) {
    List<Slot> amounts =
        field.slots().stream().filter(slot -> !currencyOf(slot).isEmpty()).toList();
    for (Slot one : amounts) {
      for (Slot other : amounts) {
        if (Collections.disjoint(
            Currencies.meantBy(currencyOf(one)), Currencies.meantBy(currencyOf(other)))) {
          return Optional.of(clash(one, other));
        }
      }
    }
    return Optional.empty();
  }

  private Finding clash(Slot one, Slot other) {
    String detail =
        "`%s` is in %s in `%s`, and in %s in `%s`"
            .formatted(
                nameOf(one), currencyOf(one), aliasOf(one), currencyOf(other), aliasOf(other));
    return new Finding(
        ActivityCode.SEVERAL_CURRENCIES, "", "", Finding.subject(nameOf(one)), detail);
  }

  private String currencyOf(Slot slot) {
    return schemas.get(slot.source()).currencies().getOrDefault(nameOf(slot), "");
  }

  private String nameOf(Slot slot) {
    return plan.sources().get(slot.source()).fields().get(slot.position());
  }

  private String aliasOf(Slot slot) {
    return plan.aliases().get(slot.source());
  }
}
