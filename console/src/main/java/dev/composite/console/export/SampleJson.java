package dev.composite.console.export;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.composite.config.table.SourceSample;

/** A source's fields for programs. */
public final class SampleJson {
  private SampleJson() {}

  public static ObjectNode of(String id, String alias, SourceSample sample) {
    ObjectNode json = JsonNodeFactory.instance.objectNode().put("id", id).put("source", alias);
    sample.fields().forEach(json.putArray("fields")::add);
    return json.put("sampledRows", sample.records()).put("hasMore", sample.hasMore());
  }
}
