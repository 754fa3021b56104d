package dev.composite.connectors.jdbc;

import static java.util.Objects.requireNonNullElse;

import dev.composite.config.definition.Checks;
import dev.composite.config.definition.Options;
import dev.composite.config.definition.Options.Help;
import dev.composite.spi.ConnectorException;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A database, and how to log in to it. */
record DatabaseOptions(
    @Help("A URL of PostgreSQL, MariaDB, MySQL or SQLite.") String jdbc,
    @Help("Who logs in.") @Nullable String user,
    @Help("That user's password.") @Secret @Nullable String password,
    @Help("Passed to the driver.") Map<String, String> properties,
    @Help("How long the server may take to answer. Default 7s.") @Nullable Duration timeout,
    @Help("For `read: log`, a publication of your own. By default the job makes one.")
        @Nullable String publication,
    @Help("For `read: log`, how far behind a job may be before it gives up its slot. Default 10GB.")
        @Nullable String maxRetainedLog)
    implements Options {
  private static final Duration USUAL_TIMEOUT = Duration.ofSeconds(7);
  private static final String USUAL_RETAINED_LOG = "10GB";
  private static final Pattern SIZE = Pattern.compile("(?i)([1-9]\\d{0,5}) ?([KMGT])B");

  /** What a reference stands for is checked when the connection is opened. */
  private static final Pattern KNOWN_DATABASE =
      Pattern.compile("(jdbc:)?\\$\\{|jdbc:(postgresql|mariadb|mysql|sqlite):");

  @Override
  public void check(Checks checks) {
    if (!KNOWN_DATABASE.matcher(jdbc).lookingAt()) {
      checks.invalid(
          "jdbc",
          "Write a URL that starts with jdbc:postgresql:, jdbc:mariadb:, jdbc:mysql: or"
              + " jdbc:sqlite:.");
    }
    if (timeToAnswer().compareTo(Duration.ofDays(1)) > 0) {
      checks.invalid("timeout", "Write a time of at most 1d.");
    }
    if (maxRetainedLog != null && !SIZE.matcher(maxRetainedLog).matches()) {
      checks.invalid("maxRetainedLog", "Write a size, such as 500MB or 10GB.");
    }
  }

  long maxRetainedBytes() {
    Matcher size = SIZE.matcher(requireNonNullElse(maxRetainedLog, USUAL_RETAINED_LOG));
    if (!size.matches()) {
      throw ConnectorException.misconfigured("Write `maxRetainedLog` as a size, such as 10GB.");
    }
    int power = "KMGT".indexOf(size.group(2).toUpperCase(Locale.ROOT)) + 1;
    return Long.parseLong(size.group(1)) << (10 * power);
  }

  /** The drivers count in whole seconds. */
  Duration timeToAnswer() {
    return timeout == null
        ? USUAL_TIMEOUT
        : timeout.plusMillis(999).truncatedTo(ChronoUnit.SECONDS);
  }
}
