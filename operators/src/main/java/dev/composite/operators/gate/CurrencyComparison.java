package dev.composite.operators.gate;

import dev.composite.config.plan.Calculation;
import dev.composite.config.plan.Plan;
import dev.composite.config.plan.Slot;
import dev.composite.config.plan.SourcePlan;
import dev.composite.config.table.ActivityCode;
import dev.composite.config.table.Finding;
import dev.composite.config.value.Currencies;
import dev.composite.config.value.FieldNames;
import dev.composite.config.value.Schema;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Finds the fields of a union whose amounts would be rolled up or compared across currencies. Each
 * source has dropped its own currency, so nothing after them could tell.
 */
record CurrencyComparison(Plan plan, List<Schema> schemas) {
  private record FieldInCurrency(SourcePlan source, String field, String currency) {
    boolean clashesWith(FieldInCurrency other) {
      return source.index() != other.source.index()
          && Collections.disjoint(Currencies.meantBy(currency), Currencies.meantBy(other.currency));
    }

    String describe() {
      return "`%s.%s` is in %s".formatted(source.alias(), field, currency);
    }
  }

  List<Finding> findings() {
    if (schemas.stream().allMatch(schema -> schema.currencies().isEmpty())) {
      return List.of();
    }
    return plan.output()
        .acrossRows()
        .flatMap(calculation -> clashIn(calculation).stream())
        .distinct()
        .toList();
  }

  private Optional<Finding> clashIn(Calculation calculation) {
    List<FieldInCurrency> amounts =
        calculation.inputs().stream()
            .flatMap(field -> field.slots().stream())
            .flatMap(this::amountsBehind)
            .toList();
    return amounts.stream()
        .flatMap(one -> amounts.stream().filter(one::clashesWith).map(other -> clash(one, other)))
        .findFirst();
  }

  private Stream<FieldInCurrency> amountsBehind(Slot slot) {
    SourcePlan source = plan.sources().get(slot.source());
    FieldNames read = source.shaping().fieldsBehind(source.fields().get(slot.position()));
    return new TreeMap<>(schemas.get(slot.source()).currencies())
        .entrySet().stream()
            .filter(field -> read.has(field.getKey()))
            .map(field -> new FieldInCurrency(source, field.getKey(), field.getValue()));
  }

  private static Finding clash(FieldInCurrency one, FieldInCurrency other) {
    return new Finding(
        ActivityCode.SEVERAL_CURRENCIES,
        "",
        "",
        Finding.subject(one.field()),
        one.describe() + " and " + other.describe());
  }
}
