package dev.composite.operators.gate;

import dev.composite.config.plan.Plan;
import dev.composite.config.plan.SourcePlan;
import dev.composite.config.table.ActivityCode;
import dev.composite.config.table.Finding;
import dev.composite.config.table.TableLayout;
import dev.composite.config.value.FieldNames;
import dev.composite.config.value.Suggestions;
import java.util.ArrayList;
import java.util.List;

/**
 * Compares each source's fields with those that the definition uses and, in a union, with the other
 * sources'. A source that has shown no field yet agrees with all.
 */
record FieldComparison(Plan plan, List<List<String>> fieldsOfSources) {

  List<String> auditedFields() {
    return plan.combination() == Plan.Combination.PERMISSIVE_UNION ? merged() : List.of();
  }

  /** A note for each field that a source lacks or, in a strict union, an error. */
  List<Finding> findings() {
    List<Finding> findings = new ArrayList<>();
    List<String> merged = merged();
    FieldNames ofUnion = new FieldNames(merged);
    for (SourcePlan source : plan.sources()) {
      FieldNames own = new FieldNames(fieldsOfSources.get(source.index()));
      if (own.names().isEmpty()) {
        continue;
      }
      merged.stream()
          .filter(field -> !own.has(field))
          .forEach(field -> findings.add(lacking(source.alias(), field)));
      source.requiredFields().stream()
          .filter(field -> !own.has(field) && !ofUnion.has(field))
          .forEach(field -> findings.add(unknown(source.alias(), field, own)));
    }
    return findings;
  }

  private List<String> merged() {
    return plan.combination().isUnion() ? TableLayout.mergeFields(fieldsOfSources) : List.of();
  }

  private Finding lacking(String alias, String field) {
    String subject = Finding.subject(field);
    return plan.combination() == Plan.Combination.STRICT_UNION
        ? new Finding(
            ActivityCode.SCHEMA_MISMATCH, "", "", subject, "`" + alias + "` lacks `" + field + "`")
        : new Finding(ActivityCode.MISSING_FIELD, alias, field, subject, "");
  }

  private static Finding unknown(String alias, String field, FieldNames own) {
    return new Finding(
        ActivityCode.MISSING_FIELD,
        alias,
        field,
        Finding.subject(field),
        Suggestions.choose(field, own.names()));
  }
}
