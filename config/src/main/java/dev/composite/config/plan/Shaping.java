package dev.composite.config.plan;

import dev.composite.config.value.FieldNames;
import dev.composite.config.value.ValueType;
import dev.composite.formula.Formula;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What is done to each record of a source, in this order. The names in its formulas are plain field
 * names, without the alias.
 *
 * @param computed with the late fields, which include those of a spread
 * @param where null if it is late
 * @param optional the fields that may come and go
 */
public record Shaping(
    Set<String> emptyTexts,
    Map<String, String> renames,
    @Nullable Expansion expansion,
    Map<String, ValueType> types,
    Map<String, Formula> computed,
    @Nullable Formula where,
    List<String> key,
    Set<String> optional,
    LateSteps late)
    implements Serializable {
  /** Nothing but conversions. */
  static Shaping ofTypes(Map<String, ValueType> types) {
    return new Shaping(
        Set.of(),
        Map.of(),
        null,
        types,
        Map.of(),
        null,
        List.of(),
        Set.of(),
        new LateSteps(null, Set.of(), null));
  }

  /** Whether a record may make several rows. */
  public boolean multiplies() {
    return expansion != null || late.spread() != null;
  }

  /** Whether the field comes of an expansion, and so is none of a record's own. */
  public boolean expandsTo(String field) {
    return expansion != null && expansion.makes(field);
  }

  /** Whether a row's values are worked out from its record's, by rules that a release may mend. */
  public boolean calculates() {
    return !types.isEmpty()
        || !computed.isEmpty()
        || where != null
        || expansion instanceof Expansion.Unpivoting;
  }

  /** Whether records are expanded, and the field is the same in all the rows of one. */
  boolean isOfRecord(String field) {
    List<String> computedForRows = new ArrayList<>();
    Predicate<String> isOfRow =
        name -> expandsTo(name) || new FieldNames(computedForRows).has(name);
    computed.forEach(
        (name, formula) -> {
          if (formula.names().isEmpty() || formula.names().stream().anyMatch(isOfRow)) {
            computedForRows.add(name);
          }
        });
    return expansion != null && !isOfRow.test(field);
  }

  /** The record's own fields that a field is, or is computed from. */
  public FieldNames fieldsBehind(String field) {
    Set<String> behind = new LinkedHashSet<>(List.of(field));
    List<Map.Entry<String, Formula>> lastFirst = new ArrayList<>(computed.entrySet());
    Collections.reverse(lastFirst);
    for (Map.Entry<String, Formula> made : lastFirst) {
      if (behind.removeIf(new FieldNames(List.of(made.getKey()))::has)) {
        behind.addAll(made.getValue().names());
      }
    }
    return new FieldNames(List.copyOf(behind));
  }

  /** The array that is unnested, if one is. */
  public List<String> arrays() {
    return expansion instanceof Expansion.Unnesting unnest ? List.of(unnest.array()) : List.of();
  }

  /** What is left to do to the rows of an expanded record, whose fields have their new names. */
  public Shaping ofRows() {
    return expansion == null
        ? this
        : new Shaping(emptyTexts, Map.of(), null, types, computed, where, key, optional, late);
  }
}
