package dev.composite.connectors.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.composite.config.value.Value;
import dev.composite.config.value.ValueJson;
import dev.composite.spi.TargetRow;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.common.utils.Bytes;
import org.jspecify.annotations.Nullable;

/** JSON in UTF-8. */
record JsonEncoding(List<String> keyNames, List<String> names) implements Encoding {
  private static final String UPSERT = "{\"op\":\"upsert\"";
  private static final String REMOVAL = "{\"op\":\"remove\"";

  /** It comes before the row, and the key's own quotes are escaped. */
  private static final Pattern VERSION = Pattern.compile("\",\"version\":(\\d{1,18}),");

  static boolean isRemoval(byte[] change) {
    return new String(change, UTF_8).startsWith(REMOVAL);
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
    List<Value> sources = new ArrayList<>(row.sources().size());
    row.sources().forEach(alias -> sources.add(Value.of(alias)));
    String value =
        (row.removed() ? REMOVAL : UPSERT)
            + ",\"key\":"
            + ValueJson.quoted(row.key())
            + ",\"version\":"
            + row.version()
            + ",\"row\":"
            + (values == null ? "null" : ValueJson.plainObject(names, values))
            + ",\"contributingSources\":"
            + ValueJson.array(sources)
            + "}";
    return Bytes.wrap(value.getBytes(UTF_8));
  }

  @Override
  public long versionOf(byte[] change) {
    Matcher version = VERSION.matcher(new String(change, UTF_8));
    return version.find() ? Long.parseLong(version.group(1)) : 0;
  }
}
