package dev.composite.cli.process;

import dev.composite.config.connection.ConnectionException;
import dev.composite.config.connection.RedactedException;
import dev.composite.host.failure.Refusal;
import dev.composite.store.FencedException;
import dev.composite.store.StoreException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Path;
import org.slf4j.LoggerFactory;

/** Keeps logs and stack traces off the terminal. It must be set up before anything logs. */
public final class Logging {
  private static final String FILE_PROPERTY = "composite.log";

  private Logging() {}

  public static void toFile(Path file) {
    System.setProperty(FILE_PROPERTY, file.toString());
    System.setProperty("log4j2.configurationFile", "dev/composite/cli/log4j2.properties");
    System.setProperty("log4j2.logEventFactory", RedactedLogEvents.class.getName());
  }

  /** For commands that only read: starting the logger would double their time. */
  public static void off() {
    System.setProperty("slf4j.internal.verbosity", "WARN");
    System.setProperty("slf4j.provider", "org.slf4j.helpers.NOP_FallbackServiceProvider");
  }

  /** Logs an unexpected failure, and returns what to tell the user, which quotes no row. */
  public static String explain(Throwable failure) {
    Throwable cause = failure;
    while (cause.getCause() != null && !(cause instanceof StoreException)) {
      cause = cause.getCause();
    }
    if (cause instanceof StoreException
        || cause instanceof ConnectionException
        || cause instanceof Refusal
        || cause instanceof FencedException) {
      return String.valueOf(cause.getMessage());
    }
    if (cause instanceof AccessDeniedException denied) {
      return "You may not use " + denied.getFile() + ". Change its permissions.";
    }
    if (String.valueOf(cause.getMessage()).contains("No space left on device")) {
      return "The disk is full. Make room on the one that has the workspace's `.composite` folder.";
    }
    String advice =
        cause instanceof OutOfMemoryError
            ? " Give Java more memory, as in COMPOSITE_JAVA_OPTS=-Xmx4g."
            : "";
    String shown =
        RedactedException.of(cause) instanceof RedactedException standIn
            ? String.valueOf(standIn.getMessage())
            : cause.toString();
    String file = System.getProperty(FILE_PROPERTY);
    if (file == null) {
      return shown + "." + advice;
    }
    LoggerFactory.getLogger(Logging.class).error("A command or a job failed", failure);
    return shown + "." + advice + " The details are in " + file + ".";
  }
}
