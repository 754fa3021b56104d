package dev.composite.operators.gate;

import dev.composite.config.plan.Plan;
import dev.composite.config.plan.SourcePlan;
import dev.composite.config.table.ActivityCode;
import dev.composite.config.table.Finding;
import dev.composite.config.table.TableLayout;
import dev.composite.config.value.FieldNames;
import java.util.ArrayList;
import java.util.List;

/**
 * Compares the fields of a union's sources. A source that has shown no field yet agrees with all.
 */
final class UnionSchema {
  private final Plan plan;
  private final List<List<String>> fieldsOfSources;
  private final List<String> merged;

  UnionSchema(Plan plan, List<List<String>> fieldsOfSources) {
    this.plan = plan;
    this.fieldsOfSources = fieldsOfSources;
    this.merged =
        plan.combination().isUnion() ? TableLayout.mergeFields(fieldsOfSources) : List.of();
  }

  List<String> auditedFields() {
    return plan.combination() == Plan.Combination.PERMISSIVE_UNION ? merged : List.of();
  }

  /** A note for each field that a source lacks or, in a strict union, an error. */
  List<Finding> findings() {
    List<Finding> findings = new ArrayList<>();
    for (SourcePlan source : plan.sources()) {
      FieldNames own = new FieldNames(fieldsOfSources.get(source.index()));
      for (String field : merged) {
        if (!own.names().isEmpty() && !own.has(field)) {
          findings.add(lacking(source.alias(), field));
        }
      }
    }
    return findings;
  }

  private Finding lacking(String alias, String field) {
    String subject = Finding.subject(field);
    return plan.combination() == Plan.Combination.STRICT_UNION
        ? new Finding(
            ActivityCode.SCHEMA_MISMATCH, "", "", subject, "`" + alias + "` lacks `" + field + "`")
        : new Finding(ActivityCode.MISSING_FIELD, alias, field, subject, "");
  }
}
