package dev.composite.cli.process;

import dev.composite.config.connection.RedactedException;
import dev.composite.flink.FlinkFailures;
import java.util.List;
import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.Marker;
import org.apache.logging.log4j.core.LogEvent;
import org.apache.logging.log4j.core.config.Property;
import org.apache.logging.log4j.core.impl.Log4jLogEvent;
import org.apache.logging.log4j.core.impl.LogEventFactory;
import org.apache.logging.log4j.message.Message;
import org.jspecify.annotations.Nullable;

/** Keeps rows out of every stack trace in the log, whichever library logs it. */
public final class RedactedLogEvents implements LogEventFactory {
  @Override
  public LogEvent createEvent(
      String logger,
      @Nullable Marker marker,
      String caller,
      Level level,
      Message message,
      @Nullable List<Property> properties,
      @Nullable Throwable failure) {
    Throwable shown =
        failure == null ? null : RedactedException.of(FlinkFailures.deserialized(failure));
    return new Log4jLogEvent(logger, marker, caller, level, message, properties, shown);
  }
}
