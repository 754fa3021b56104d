package dev.composite.connectors.pigment;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.composite.config.value.Texts;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** What Pigment says of one import. */
record ImportReport(JsonNode json) {
  boolean hasEnded() {
    return Set.of("Completed", "Failed").contains(json.path("importStatus").asText());
  }

  /**
   * What was not imported, in Pigment's words. An import that has completed may still have skipped
   * rows.
   */
  Optional<String> shortfall() {
    if (json.path("importStatus").asText().equals("Failed")) {
      return Optional.of(
          json.path("errorsDetails")
              .valueStream()
              .map(error -> error.path("name").asText() + ": " + error.path("description").asText())
              .collect(joining("; ", "it has failed. ", "")));
    }
    if (!json.at("/detailedReport/summary").isObject()) {
      return Optional.of(
          "it has completed without a report, so Pigment does not say whether it has skipped rows");
    }
    List<String> skipped = new ArrayList<>();
    for (JsonNode block : json.at("/detailedReport/impactedBlocks")) {
      block.path("skippedData").forEach(data -> skipped.add(describe(data)));
    }
    long count = json.at("/detailedReport/summary/skippedCount").asLong();
    if (count > 0) {
      skipped.add(0, "Pigment has skipped " + Texts.count(count, "row"));
    }
    return skipped.isEmpty() ? Optional.empty() : Optional.of(String.join("; ", skipped));
  }

  boolean hasDeleted() {
    return json.at("/detailedReport/summary/deletedCount").asLong() > 0;
  }

  private static String describe(JsonNode data) {
    boolean isMisread = data.path("reason").asText().equals("ParsingError");
    return "%s for %s of `%s`, such as %s%s"
        .formatted(
            data.path("reason").asText(),
            data.path("count").asText(),
            data.path("sourceColumnName").asText(),
            data.path("samples"),
            isMisread ? " (check `decimal`, and the formats in the import configuration)" : "");
  }
}
