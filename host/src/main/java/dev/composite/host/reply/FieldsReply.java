package dev.composite.host.reply;

import dev.composite.host.sample.SourceSample;
import java.util.List;

/** A source's fields. */
public record FieldsReply(
    String id, String source, List<String> fields, long sampledRows, boolean hasMore) {
  public static FieldsReply of(String id, String alias, SourceSample sample) {
    return new FieldsReply(id, alias, sample.fields(), sample.records(), sample.hasMore());
  }
}
