package dev.composite.config.plan;

import static java.util.Objects.requireNonNullElse;

import dev.composite.config.definition.Checks;
import dev.composite.config.definition.ProblemCode;
import dev.composite.config.definition.SourceDefinition;
import dev.composite.config.value.ValueType;
import dev.composite.formula.Formula;
import dev.composite.formula.LoneAggregate;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Checks what one source does to its records: its renames, types, computed fields and filter. */
record ShapingPlanner(SourceDefinition source, int index, FieldResolver fields, Checks checks) {
  Shaping plan() {
    source.key().forEach(field -> expect(field, checks.at("key")));

    return new Shaping(
        Set.copyOf(source.empty()),
        renames(),
        expansion(),
        types(),
        computed(),
        formula(source.where(), checks.at("where")),
        source.key(),
        Set.copyOf(source.optional()));
  }

  private Map<String, String> renames() {
    Set<String> newNames = new HashSet<>();
    for (Map.Entry<String, String> rename : source.rename().entrySet()) {
      Checks entry = checks.at("rename").at(rename.getKey());
      fields.expect(index, rename.getKey(), FieldUse.NamingStep.BEFORE_RENAME, entry);
      if (rename.getValue().isBlank() || !newNames.add(rename.getValue())) {
        entry.invalid("Give `" + rename.getKey() + "` a new name that no other field is given.");
      }
    }
    return source.rename();
  }

  private @Nullable Expansion expansion() {
    String array = source.unnest();
    SourceDefinition.Unpivot unpivot = source.unpivot();
    if (array != null && unpivot != null) {
      checks.report(
          "unpivot",
          ProblemCode.CONFLICTING_PROPERTIES,
          "A source has `unnest` or `unpivot`, not both. Keep one, and do the other in a composite"
              + " that reads this.");
    }
    Expansion expansion = array != null ? unnest(array) : unpivot != null ? unpivot(unpivot) : null;
    for (String field : source.key()) {
      if (expansion != null && expansion.makes(field)) {
        checks.invalid(
            "key",
            "`key` names the record that is expanded, and `%s` differs between its rows. Take it out of `key`."
                .formatted(field));
      }
    }
    return expansion;
  }

  private Expansion unnest(String array) {
    if (!source.rename().containsValue(array)) {
      fields.expect(index, array, FieldUse.NamingStep.BEFORE_RENAME, checks.at("unnest"));
    }
    return new Expansion.Unnesting(array);
  }

  private Expansion unpivot(SourceDefinition.Unpivot unpivot) {
    Checks entry = checks.at("unpivot");
    String name = requireNonNullElse(unpivot.name(), "");
    String value = requireNonNullElse(unpivot.value(), "");
    unpivot.keep().forEach(field -> expect(field, entry.at("keep")));
    if (name.isBlank()
        || value.isBlank()
        || name.equalsIgnoreCase(value)
        || unpivot.keep().contains(name)
        || unpivot.keep().contains(value)) {
      entry.invalid(
          "`unpivot` makes two new fields. Give each a name of its own, as in `name: month, value:"
              + " amount`.");
    }
    Expansion.Unpivoting bare = new Expansion.Unpivoting(List.of(), name, value);
    Set<String> kept = new LinkedHashSet<>(unpivot.keep());
    kept.addAll(source.key());
    Stream.ofNullable(source.updatedAt()).forEach(kept::add);
    kept.removeIf(bare::makes);
    return new Expansion.Unpivoting(List.copyOf(kept), name, value);
  }

  private Map<String, ValueType> types() {
    Map<String, ValueType> types = new LinkedHashMap<>();
    for (Map.Entry<String, String> declared : source.types().entrySet()) {
      Checks entry = checks.at("types").at(declared.getKey());
      expect(declared.getKey(), entry);
      ValueType type = Parsing.type(declared.getValue(), entry);
      if (type != null) {
        types.put(declared.getKey(), type);
      }
    }
    return types;
  }

  private Map<String, Formula> computed() {
    Map<String, Formula> computed = new LinkedHashMap<>();
    for (Map.Entry<String, String> declared : source.compute().entrySet()) {
      Formula formula = formula(declared.getValue(), checks.at("compute").at(declared.getKey()));
      if (formula != null) {
        computed.put(declared.getKey(), formula);
      }
    }
    return computed;
  }

  private @Nullable Formula formula(@Nullable String text, Checks entry) {
    Formula formula = Parsing.formula(text, entry);
    if (formula == null) {
      return null;
    }
    LoneAggregate.in(formula)
        .ifPresent(call -> entry.report(ProblemCode.NO_EFFECT, call.explain("total")));
    return formula.withNames(name -> ownField(name, entry));
  }

  private String ownField(String name, Checks entry) {
    String prefix = fields.aliases().get(index) + ".";
    if (name.startsWith(prefix)) {
      expect(name.substring(prefix.length()), entry);
      return name.substring(prefix.length());
    }
    int dot = name.indexOf('.');
    boolean unknownAlias = dot > 0 && !fields.aliases().contains(name.substring(0, dot));
    entry.report(
        unknownAlias ? ProblemCode.UNKNOWN_ALIAS : ProblemCode.INVALID_FORMULA,
        ("`%s` is not a field of this source, and only those can be read here. Write `%s%s`, or put"
                + " text in \"quotes\".")
            .formatted(name, prefix, name.substring(dot + 1)));
    return name;
  }

  private void expect(String field, Checks entry) {
    fields.expect(index, field, FieldUse.NamingStep.AFTER_RENAME, entry);
  }
}
