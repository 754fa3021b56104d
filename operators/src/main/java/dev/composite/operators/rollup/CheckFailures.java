package dev.composite.operators.rollup;

import dev.composite.config.plan.OutputPlan;
import dev.composite.config.table.ActivityCode;
import dev.composite.config.table.Finding;
import dev.composite.config.value.Value;
import dev.composite.operators.flow.Update;
import dev.composite.packed.Packer;
import dev.composite.packed.Unpacker;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * The checks that one row fails: for each one's name, why it could not be worked out, or nothing.
 */
public record CheckFailures(String subject, Map<String, String> causes) {
  public static final CheckFailures NONE = new CheckFailures("", Map.of());

  static CheckFailures of(
      RowEvaluator cells, List<OutputPlan.OutputColumn> checks, String subject) {
    Map<String, String> causes = new LinkedHashMap<>();
    for (OutputPlan.OutputColumn check : checks) {
      Value verdict = cells.evaluate(check);
      if (!verdict.equals(Value.TRUE)) {
        causes.put(check.name(), verdict instanceof Value.Failure failure ? failure.cause() : "");
      }
    }
    return causes.isEmpty() ? NONE : new CheckFailures(subject, causes);
  }

  public static CheckFailures read(Unpacker unpacker) {
    String subject = unpacker.readText();
    Map<String, String> causes = new LinkedHashMap<>();
    for (int left = unpacker.readInt(); left > 0; left--) {
      causes.put(unpacker.readText(), unpacker.readText());
    }
    return new CheckFailures(subject, causes);
  }

  public void write(Packer packer) {
    packer.writeText(subject);
    packer.writeLong(causes.size());
    causes.forEach(
        (check, cause) -> {
          packer.writeText(check);
          packer.writeText(cause);
        });
  }

  /** Lists these, and clears those that the row failed before and now passes. */
  public void replace(CheckFailures before, String key, Consumer<Update> updates) {
    before.causes.keySet().stream()
        .filter(check -> !causes.containsKey(check))
        .forEach(check -> updates.accept(Update.clearing(finding(check, ""), key)));
    causes.forEach((check, cause) -> updates.accept(Update.listing(finding(check, cause), key)));
  }

  private Finding finding(String check, String cause) {
    return new Finding(ActivityCode.CHECK_FAILED, "", check, subject, cause);
  }
}
