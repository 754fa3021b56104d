package dev.composite.store;

import dev.composite.config.table.Finding;
import dev.composite.config.table.Json;
import dev.composite.config.value.Keys;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import org.jdbi.v3.core.Handle;

/** Lists and clears a window's findings. */
final class FindingWriter {
  /** What is listed about targets is not the dataflow's, so a rebuild leaves it. */
  static final Lane.Shape<Finding> LANE =
      new Lane.Shape<>(
          "findings",
          "findings WHERE code NOT IN ('NOT_DELIVERED', 'TARGET_UNREACHABLE')",
          "finding_key",
          Json::write,
          staged -> Json.read(staged, Finding.class));

  private static final String UPSERT =
      """
      INSERT INTO findings (table_id, finding_key, code, source_alias, column_name, subject, detail, computed_at)
      VALUES (?, ?, ?, ?, ?, ?, ?, ?)
      ON CONFLICT (table_id, finding_key) DO UPDATE SET
        subject = excluded.subject, detail = excluded.detail, computed_at = excluded.computed_at
      """;

  private FindingWriter() {}

  static void write(
      Handle handle, long tableId, Map<String, Optional<Finding>> findings, Instant now) {
    try (Batch listings = new Batch(handle, UPSERT);
        Batch clearings =
            new Batch(handle, "DELETE FROM findings WHERE table_id = ? AND finding_key = ?")) {
      findings.forEach(
          (key, change) ->
              change.ifPresentOrElse(
                  finding ->
                      listings.add(
                          tableId,
                          key,
                          finding.code().name(),
                          finding.source(),
                          finding.column(),
                          Keys.label(finding.subject()),
                          finding.detail(),
                          now.toEpochMilli()),
                  () -> clearings.add(tableId, key)));
    }
  }
}
