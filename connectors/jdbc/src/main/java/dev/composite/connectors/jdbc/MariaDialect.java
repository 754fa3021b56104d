package dev.composite.connectors.jdbc;

import static java.util.Objects.requireNonNullElse;

import dev.composite.config.connection.ResolvedConnection;
import dev.composite.config.value.FieldType;
import dev.composite.config.value.Value;
import dev.composite.config.value.ValueType;
import dev.composite.spi.watchdog.WatchedSockets;
import java.math.BigDecimal;
import java.math.BigInteger;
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
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** MariaDB and MySQL, both through MariaDB's driver. */
final class MariaDialect implements Dialect {
  private static final int NAME_CHARACTERS = 64;
  private static final ZoneOffset GREATEST_OFFSET = ZoneOffset.ofHours(13);

  /** As the driver gives a BIT column's value. */
  private static final Pattern BITS = Pattern.compile("b'([01]*)'");

  private static final DateTimeFormatter DATETIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSSSSS", Locale.ROOT);

  /** Data, integrity, check option, and a trigger's SIGNAL. */
  private static final Pattern ROW_STATES = Pattern.compile("22|23|44|45");

  /**
   * Row too large, data truncated, a wrong string or value, no partition, and MySQL's check and
   * JSON.
   */
  private static final Set<Integer> ROW_ERRORS = Set.of(1118, 1265, 1292, 1366, 1526, 3140, 3819);

  /** Changed since it was read, lock wait timeout, and deadlock. */
  private static final Set<Integer> CONTENTION_ERRORS = Set.of(1020, 1205, 1213);

  /** No right to a database, a table or a column, or no privilege. */
  private static final Set<Integer> DENIALS = Set.of(1044, 1142, 1143, 1227);

  private static final int DUPLICATE_ENTRY = 1062;
  private static final Pattern KEPT_AS_GIVEN =
      Pattern.compile("varchar.*|.*text|varbinary.*|.*blob");
  private static final Pattern SIZED = Pattern.compile("(\\w+)(\\((?:\\d+,)?(\\d+)\\))?.*");

  private static final String IS_PARTITIONED =
      "SELECT 1 FROM information_schema.tables WHERE table_schema = coalesce(?, database())"
          + " AND table_name = ? AND create_options LIKE '%partitioned%'";

  private static final String TRIGGERS =
      "SELECT 1 FROM information_schema.triggers"
          + " WHERE event_object_schema = coalesce(?, database()) AND event_object_table = ?";

  private static final String HAS_TRANSACTIONS =
      "SELECT 1 FROM information_schema.tables JOIN information_schema.engines USING (engine) WHERE"
          + " table_schema = coalesce(?, database()) AND table_name = ? AND savepoints = 'YES'";

  private static final String COLUMNS =
      """
      SELECT column_name, column_type,
        is_nullable = 'NO' AND column_default IS NULL AND extra = '',
        coalesce(generation_expression, '') <> '',
        column_key IN ('PRI', 'UNI') OR (column_key = 'MUL' AND EXISTS (%s))
      FROM information_schema.columns
      WHERE table_schema = coalesce(?, database()) AND table_name = ?
      ORDER BY ordinal_position
      """
          .formatted(IS_PARTITIONED);

  @Override
  public String driver() {
    return "org.mariadb.jdbc.Driver";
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

  /** The present offset, as few servers know zones by name, and a name would repeat an hour. */
  @Override
  public ZoneId sessionZone(ZoneId wanted) {
    int seconds = wanted.getRules().getOffset(Instant.now()).getTotalSeconds();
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

  @Override
  public Optional<String> nameProblem(String name) {
    if (name.endsWith(" ")
        || name.chars().anyMatch(unit -> unit == 0 || Character.isSurrogate((char) unit))) {
      return Optional.of(
          "ends in a space, or has a character that MariaDB and MySQL refuse in a name");
    }
    return name.length() > NAME_CHARACTERS
        ? Optional.of("is longer than the 64 characters of MariaDB and MySQL")
        : Optional.empty();
  }

  @Override
  public String columnType(FieldType type) {
    return switch (type) {
      case TEXT -> "LONGTEXT CHARACTER SET utf8mb4";
      case NUMBER -> "DECIMAL(65, 30)";
      case INTEGER -> "BIGINT";
      case BOOLEAN -> "BOOLEAN";
      case DATE -> "DATE";
      case TIMESTAMP -> "DATETIME(6)";
    };
  }

  /** This collation still ignores trailing spaces, but a row key ends in a bracket or a digit. */
  @Override
  public String keyType() {
    return "VARCHAR(200) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin";
  }

  @Override
  public List<TableColumn> describe(Database database, String table) throws SQLException {
    List<@Nullable String> twice = new ArrayList<>(schemaAndName(table));
    twice.addAll(schemaAndName(table));
    return TableColumn.query(database.connection(), COLUMNS, twice);
  }

  @Override
  public @Nullable Object parameter(Value value, TableColumn column, ZoneId zone) {
    if (column.isBinary() && !value.isEmpty()) {
      return SqlTypes.toBytes(value);
    }
    Value converted = convert(value, column, zone);
    if (converted instanceof Value.Timestamp timestamp) {
      ZoneId written = isInSessionZone(column.typeName()) ? ZoneOffset.UTC : zone;
      return DATETIME.format(timestamp.instant().atZone(written));
    }
    if (converted instanceof Value.Decimal decimal) {
      return new BigDecimal(decimal.text());
    }
    if (converted instanceof Value.Bool bool) {
      return bool.truth();
    }
    return converted.isEmpty() ? null : converted.text();
  }

  @Override
  public String unlessPresent(String column) {
    return " ON DUPLICATE KEY UPDATE " + quote(column) + " = " + quote(column);
  }

  /** InnoDB builds an index beside the writers. A unique one would need the partition key. */
  @Override
  public List<SchemaChange> indexKey(Database database, String table, String column)
      throws SQLException {
    boolean isUnique = !finds(IS_PARTITIONED, database, table);
    return List.of(
        new SchemaChange(
            "ALTER TABLE %s ADD %s (%s)"
                .formatted(quoteTable(table), isUnique ? "UNIQUE" : "INDEX", quote(column))));
  }

  @Override
  public boolean hasTriggers(Database database, String table) throws SQLException {
    return finds(TRIGGERS, database, table);
  }

  @Override
  public boolean canRollBack(Database database, String table) throws SQLException {
    return finds(HAS_TRANSACTIONS, database, table);
  }

  @Override
  public boolean isDenied(SQLException failure) {
    return DENIALS.contains(failure.getErrorCode());
  }

  @Override
  public boolean isDuplicate(SQLException failure) {
    return failure.getErrorCode() == DUPLICATE_ENTRY;
  }

  @Override
  public Optional<String> holds(TableColumn column) {
    Matcher type = SIZED.matcher(column.typeName());
    if (KEPT_AS_GIVEN.matcher(column.typeName()).matches() || !type.matches()) {
      return Optional.empty();
    }
    String size = requireNonNullElse(type.group(2), "");
    String rounded = size.isEmpty() ? "?" : "round(?, " + type.group(3) + ")";
    String written =
        switch (type.group(1)) {
          case "decimal", "datetime", "time", "binary", "json" ->
              "CAST(? AS " + type.group(1) + size + ")";
          case "timestamp" -> "CAST(? AS datetime" + size + ")";
          case "float" -> "CAST(" + rounded + " AS float)";
          case "double" -> rounded;
          case "char" -> "CONVERT(? USING utf8mb4) COLLATE utf8mb4_bin";
          default -> "?";
        };
    return Optional.of(quote(column.name()) + " <=> " + written);
  }

  @Override
  public boolean appendsColumns() {
    return false;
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

  private boolean finds(String sql, Database database, String table) throws SQLException {
    try (Batches batches = new Batches(database)) {
      return !batches.query(sql, schemaAndName(table), row -> true).isEmpty();
    }
  }

  /** The schema is null for the connection's own. */
  private List<@Nullable String> schemaAndName(String table) {
    List<String> parts = nameParts(table);
    return Arrays.asList(parts.size() > 1 ? parts.get(0) : null, parts.get(parts.size() - 1));
  }

  /** BOOLEAN is a name for TINYINT(1), which holds other numbers too. A BIT takes no text. */
  private static Value convert(Value value, TableColumn column, ZoneId zone) {
    if (column.type() == FieldType.BOOLEAN && SqlTypes.isOtherNumber(value)) {
      return ValueType.of(FieldType.INTEGER).convert(value, zone);
    }
    if (!column.typeName().startsWith("bit(") || column.isOneBit()) {
      return column.convert(value, zone);
    }
    Value number = ofBits(value);
    // An integer of ours has a sign, and so is a bit too short for a BIT(64).
    return number instanceof Value.Decimal decimal && !decimal.text().contains(".")
        ? number
        : ValueType.of(FieldType.INTEGER).convert(value, zone);
  }

  private static Value ofBits(Value value) {
    Matcher bits = BITS.matcher(value.text());
    return bits.matches()
        ? Value.of(new BigDecimal(new BigInteger("0" + bits.group(1), 2)))
        : value;
  }
}
