package dev.composite.console.export;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import dev.composite.config.gate.Breach;
import dev.composite.config.value.ValueJson;
import dev.composite.store.Preview;
import java.math.BigDecimal;
import java.util.Locale;

/** A preview for programs. Properties may be added, and are never renamed or removed. */
public final class PreviewJson {
  private PreviewJson() {}

  public static ObjectNode of(String id, Preview preview) {
    ObjectNode json =
        JsonNodeFactory.instance.objectNode().put("id", id).put("status", preview.status().name());
    json.put("rows", preview.hasFailed() ? null : Long.valueOf(preview.activity().rows()));
    json.put("fanoutRatio", preview.hasFailed() ? null : ReviewJson.plain(preview.fanoutRatio()));
    preview.unmatched().forEach(json.putObject("unmatched")::put);
    ArrayNode hints = json.putArray("wouldMatch");
    preview
        .nearMisses()
        .forEach(
            miss ->
                hints
                    .addObject()
                    .put("source", miss.source())
                    .put("coerce", miss.coercion().name().toLowerCase(Locale.ROOT))
                    .put("keys", miss.keys()));
    preview.columns().forEach(json.putArray("columns")::add);
    ArrayNode rows = json.putArray("sampleRows");
    preview
        .firstRows()
        .forEach(
            row -> rows.addRawValue(new RawValue(ValueJson.plainObject(preview.columns(), row))));
    ActivityJson.putChanges(json, preview.changes());
    json.set("sampleChanges", ReviewJson.samples(preview.samples()));
    ArrayNode totals = json.putArray("totals");
    for (Preview.Total total : preview.totals()) {
      BigDecimal before = total.before();
      totals
          .addObject()
          .put("column", total.column())
          .put("before", before == null ? null : ReviewJson.plain(before))
          .put("after", ReviewJson.plain(total.after()));
    }
    Breach breach = preview.breach();
    json.set("review", breach == null ? null : ReviewJson.figures(breach));
    ActivityJson.putEntries(json, preview.activity());
    return json;
  }
}
