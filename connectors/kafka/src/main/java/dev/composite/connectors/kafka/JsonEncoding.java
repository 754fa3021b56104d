package dev.composite.connectors.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import dev.composite.config.value.Json;
import dev.composite.config.value.Value;
import dev.composite.config.value.ValueJson;
import dev.composite.spi.TargetRow;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.common.utils.Bytes;
import org.jspecify.annotations.Nullable;

/** JSON in UTF-8. */
record JsonEncoding(List<String> keyNames, List<String> names) implements Encoding {
  /** It comes before the row, and the key's own quotes are escaped. */
  private static final Pattern VERSION = Pattern.compile("\",\"version\":(\\d{1,18}),");

  static boolean isRemoval(byte[] change) {
    return new String(change, UTF_8).startsWith("{\"op\":\"remove\"");
  }

  @Override
  public String shape() {
    return "";
  }

  @Override
  public String key(List<Value> parts) {
    return ValueJson.plainObject(keyNames, parts);
  }

  @Override
  public Bytes row(List<Value> values) {
    return Bytes.wrap(ValueJson.plainObject(names, values).getBytes(UTF_8));
  }

  @Override
  public Bytes change(TargetRow row, @Nullable List<Value> values) {
    ObjectNode value =
        JsonNodeFactory.instance
            .objectNode()
            .put("op", row.removed() ? "remove" : "upsert")
            .put("key", row.key())
            .put("version", row.version())
            .putRawValue(
                "row",
                new RawValue(values == null ? "null" : ValueJson.plainObject(names, values)));
    row.sources().forEach(value.putArray("contributingSources")::add);
    return Bytes.wrap(Json.write(value).getBytes(UTF_8));
  }

  @Override
  public long versionOf(byte[] change) {
    Matcher version = VERSION.matcher(new String(change, UTF_8));
    return version.find() ? Long.parseLong(version.group(1)) : 0;
  }
}
