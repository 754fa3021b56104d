package dev.composite.config.value;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.ser.std.ToStringSerializer;
import java.time.Instant;
import org.apache.commons.lang3.function.Failable;

/** Writes and reads the few small records that are kept or sent as JSON. */
public final class Json {
  private static final ObjectMapper MAPPER =
      new ObjectMapper()
          .registerModule(
              new SimpleModule().addSerializer(Instant.class, ToStringSerializer.instance));

  private Json() {}

  public static String write(Object value) {
    return Failable.get(() -> MAPPER.writeValueAsString(value));
  }

  /** Throws an {@code UncheckedIOException} if the text is damaged. */
  public static <T> T read(String json, Class<T> type) {
    return Failable.get(() -> MAPPER.readValue(json, type));
  }
}
