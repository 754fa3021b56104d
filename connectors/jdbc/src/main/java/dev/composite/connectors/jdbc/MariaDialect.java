package dev.composite.connectors.jdbc;

import static java.util.Objects.requireNonNullElse;

import dev.composite.config.connection.ResolvedConnection;
import dev.composite.config.value.FieldType;
import dev.composite.config.value.Value;
import dev.composite.spi.watchdog.WatchedSockets;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Driver;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneRules;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** MariaDB and MySQL, both through MariaDB's driver. */
final class MariaDialect implements Dialect {
  private static final String NOW = "SELECT unix_timestamp()";
  private static final ZoneOffset GREATEST_OFFSET = ZoneOffset.ofHours(13);

  /** As the driver gives a BIT column's value. */
  private static final Pattern BITS = Pattern.compile("b'([01]*)'");

  /** Data, integrity, check option, and a trigger's SIGNAL. */
  private static final Pattern ROW_STATES = Pattern.compile("22|23|44|45");

  /**
   * Row too large, data truncated, a wrong string or value, no partition, and MySQL's check and
   * JSON.
   */
  private static final Set<Integer> ROW_ERRORS = Set.of(1118, 1265, 1292, 1366, 1526, 3140, 3819);

  /** Changed since it was read, lock wait timeout, and deadlock. */
  private static final Set<Integer> CONTENTION_ERRORS = Set.of(1020, 1205, 1213);

  @Override
  public TableDialect tables(Database database) {
    return new MariaTables(database);
  }

  @Override
  public Driver driver() {
    return new org.mariadb.jdbc.Driver();
  }

  @Override
  public String url(ResolvedConnection connection) {
    return connection.address().replaceFirst("^jdbc:mysql:", "jdbc:mariadb:");
  }

  @Override
  public Map<String, String> properties(boolean readOnly, Duration timeout) {
    return Map.of(
        "connectTimeout",
        String.valueOf(timeout.toMillis()),
        "socketFactory",
        WatchedSockets.class.getName(),
        "socketTimeout",
        (readOnly ? SILENCE_SECONDS_READING : SILENCE_SECONDS_WRITING) + "000",
        "allowLocalInfile",
        "false",
        "yearIsDateType",
        "false");
  }

  /** Without these modes, a value that is too long would be cut, and a 0 be numbered anew. */
  @Override
  public void prepare(Database database, boolean readOnly) throws SQLException {
    if (readOnly) {
      database.execute("SET SESSION TRANSACTION READ ONLY");
      return;
    }
    database.execute("SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED");
    database.execute(
        "SET time_zone = '+00:00', sql_mode = concat_ws(',', nullif(@@sql_mode, ''),"
            + " 'STRICT_ALL_TABLES,NO_AUTO_VALUE_ON_ZERO'),"
            + (" innodb_lock_wait_timeout = " + ROW_LOCK_SECONDS)
            + (", lock_wait_timeout = " + ROW_LOCK_SECONDS));
  }

  /**
   * The offset at the server's present time, as few servers know zones by name, and a name would
   * repeat an hour.
   */
  @Override
  public ZoneId sessionZone(Database database, ZoneId wanted) throws SQLException {
    ZoneRules rules = wanted.getRules();
    long now = rules.isFixedOffset() ? 0 : Long.parseLong(database.texts(NOW).get(0).get(0));
    int seconds = rules.getOffset(Instant.ofEpochSecond(now)).getTotalSeconds();
    return ZoneOffset.ofTotalSeconds(Math.min(seconds, GREATEST_OFFSET.getTotalSeconds()));
  }

  @Override
  public List<String> beginRead(ZoneId sessionZone) {
    return List.of("SET time_zone = '" + sessionZone.getId().replace("Z", "+00:00") + "'");
  }

  @Override
  public String quote(String name) {
    return '`' + name.replace("`", "``") + '`';
  }

  /** A DATETIME has no zone, and so is in the definition's. */
  @Override
  public boolean isInSessionZone(String typeName) {
    return typeName.startsWith("timestamp");
  }

  @Override
  public Fault faultOf(SQLException failure) {
    if (CONTENTION_ERRORS.contains(failure.getErrorCode())) {
      return Fault.CONTENTION;
    }
    boolean ofARow =
        ROW_ERRORS.contains(failure.getErrorCode())
            || ROW_STATES.matcher(requireNonNullElse(failure.getSQLState(), "")).lookingAt();
    return ofARow ? Fault.ROW : Fault.TARGET;
  }

  @Override
  public Optional<Decoder> decoder(Database database, ResultSetMetaData result, int position)
      throws SQLException {
    if (!"BIT".equals(result.getColumnTypeName(position))) {
      return Optional.empty();
    }
    FieldType type = result.getPrecision(position) == 1 ? FieldType.BOOLEAN : FieldType.NUMBER;
    return Optional.of(
        new Decoder(
            type, "bits", text -> SqlTypes.typed(ofBits(Value.of(text)), type, ZoneOffset.UTC)));
  }

  @Override
  public Value read(ResultSet row, int position, String typeName, FieldType type, ZoneId zone)
      throws SQLException {
    if (type != FieldType.TIMESTAMP) {
      return SqlTypes.read(row, position, typeName, type, zone);
    }
    try {
      // The driver's text has been through the machine's zone, which may have no such hour.
      LocalDateTime time = row.getObject(position, LocalDateTime.class);
      return time == null ? Value.EMPTY : new Value.Timestamp(time.atZone(zone).toInstant());
    } catch (SQLDataException | DateTimeException noSuchDay) {
      return Value.of(row.getString(position));
    }
  }

  static Value ofBits(Value value) {
    Matcher bits = BITS.matcher(value.text());
    return bits.matches()
        ? Value.of(new BigDecimal(new BigInteger("0" + bits.group(1), 2)))
        : value;
  }
}
