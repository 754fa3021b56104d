package dev.composite.servers;

import com.fasterxml.jackson.databind.node.NullNode;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import dev.composite.config.value.Json;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * One import configuration, which clears its list first. An import ends when its status is asked
 * for.
 */
public final class FakePigment extends FakeService {
  public static final String IMPORT = "5f0c1b9e-7d52-4a41-9a57-0e6a4a1c2b33";
  public static final String KEY = "pigment-s3cret";

  /** A row that has it is skipped. */
  public static final String UNKNOWN_ITEM = "nobody";

  /** Without the header. */
  public volatile List<List<String>> list = List.of();

  public volatile char separator = ',';
  public volatile boolean holdsImports;
  public volatile boolean failsImports;
  public volatile boolean hasNoDetails;
  public volatile boolean losesPushAnswers;
  public final AtomicInteger pushes = new AtomicInteger();

  /** The pushes that came while an import was running. */
  public final AtomicInteger overlaps = new AtomicInteger();

  public final AtomicInteger looksAtARunningImport = new AtomicInteger();

  private final Map<String, Object> reports = new HashMap<>();
  private String runningId;
  private String runningCsv;

  public String connection() {
    return connection(KEY);
  }

  public String connection(String key) {
    return Json.write(Map.of("pigment", address(), "token", key));
  }

  @Override
  synchronized Answer answer(Call call) {
    if (!call.authorization().equals("Bearer " + KEY)) {
      refusedLogins.incrementAndGet();
      return new Answer(401, "Not valid: " + call.authorization());
    }
    if (call.path().equals("/api/v1/import/push/csv")) {
      return IMPORT.equals(call.parameters().get("configurationId"))
          ? push(call.body())
          : new Answer(404, "{}");
    }
    String id = call.path().replaceFirst("/api/v1/import/(.*)/status", "$1");
    if (id.equals(runningId) && holdsImports) {
      looksAtARunningImport.incrementAndGet();
      return Answer.json(200, Map.of("importStatus", "InProgress"));
    }
    if (id.equals(runningId)) {
      finish();
    }
    boolean isDetailed = "true".equals(call.parameters().get("includedDetailedReport"));
    return reports.containsKey(id)
        ? Answer.json(200, isDetailed ? reports.get(id) : Map.of("importStatus", "Completed"))
        : new Answer(404, "{}");
  }

  private Answer push(String csv) {
    pushes.incrementAndGet();
    if (runningId != null && holdsImports) {
      overlaps.incrementAndGet();
    }
    runningId = UUID.randomUUID().toString();
    runningCsv = csv;
    return losesPushAnswers
        ? new Answer(504, "{}")
        : Answer.json(200, Map.of("importId", runningId));
  }

  private void finish() {
    List<List<String>> rows =
        CsvReader.builder().fieldSeparator(separator).ofCsvRecord(runningCsv).stream()
            .skip(1)
            .map(CsvRecord::getFields)
            .toList();
    if (failsImports) {
      Map<String, String> error =
          Map.of("name", "ImportError", "description", "The block is locked");
      reports.put(runningId, Map.of("importStatus", "Failed", "errorsDetails", List.of(error)));
    } else {
      int deleted = Math.max(0, list.size() - rows.size());
      list = rows.stream().filter(row -> !row.contains(UNKNOWN_ITEM)).toList();
      int skipped = rows.size() - list.size();
      Map<String, Object> data =
          Map.of(
              "count",
              skipped,
              "reason",
              "MissingModalitySkippedDataRow",
              "sourceColumnName",
              "name",
              "samples",
              List.of(UNKNOWN_ITEM));
      Map<String, Object> details =
          Map.of(
              "summary", Map.of("skippedCount", skipped, "deletedCount", deleted),
              "impactedBlocks",
                  List.of(Map.of("skippedData", skipped == 0 ? List.of() : List.of(data))));
      Map<String, Object> report = new HashMap<>(Map.of("importStatus", "Completed"));
      report.put("detailedReport", hasNoDetails ? NullNode.getInstance() : details);
      reports.put(runningId, report);
    }
    runningId = null;
  }
}
