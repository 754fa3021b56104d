package dev.composite.connectors.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.composite.config.connection.ResolvedConnection;
import dev.composite.config.value.FieldType;
import dev.composite.config.value.Value;
import dev.composite.spi.watchdog.WatchedSockets;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.core.Parser;

final class PostgresDialect implements Dialect {
  private static final int NAME_BYTES = 63;

  /** Data, integrity, triggered change, check option, program limit, and a function's RAISE. */
  private static final Pattern ROW_STATES = Pattern.compile("22|23|27|44|54|P0");

  private static final Pattern CONTENTION_STATES = Pattern.compile("40|55P03");

  /** The driver reads nothing while it writes, so a trigger's notices could block both ends. */
  private static final String NO_NOTICES = "SET LOCAL client_min_messages = error";

  private static final String INSUFFICIENT_PRIVILEGE = "42501";
  private static final String UNIQUE_VIOLATION = "23505";
  private static final int LAST_YEAR = 9999;

  private static final String HAS_RULES =
      "SELECT relhasrules FROM pg_class WHERE oid = to_regclass(?)";
  private static final String TRIGGERS =
      """
      SELECT 1 FROM pg_trigger, to_regclass(?) AS name WHERE NOT tgisinternal
        AND (tgrelid = name OR tgrelid IN (SELECT inhrelid FROM pg_inherits WHERE inhparent = name))
      LIMIT 1
      """;
  private static final String TABLE_GRANTS =
      """
      SELECT format('GRANT %s ON %s TO %I', needed, name, current_user)
      FROM to_regclass(?) AS name, unnest(string_to_array(?, ' ')) AS needed
      WHERE NOT CASE needed WHEN 'DELETE' THEN has_table_privilege(name, needed)
        ELSE has_any_column_privilege(name, needed) END
      """;
  private static final String SCHEMA_GRANT =
      """
      SELECT format('GRANT CREATE ON SCHEMA %I TO %I', name, current_user)
      FROM coalesce(nullif(?, ''), current_schema()) AS name
      WHERE NOT has_schema_privilege(name, 'CREATE')
      """;

  /** Only some users see the statements of others, but all see their programs' names. */
  private static final String RESTORES =
      """
      SELECT pid FROM pg_stat_activity WHERE datname = current_database()
        AND (application_name = 'pg_restore'
          OR application_name = 'psql' AND query LIKE '%COPY %FROM stdin%'
            AND (state = 'active' OR state_change > now() - interval '5 seconds'))
      """;

  private static final String COLUMNS =
      """
      SELECT attname,
        format_type(coalesce(nullif(typbasetype, 0), atttypid), greatest(atttypmod, typtypmod)),
        attnotnull AND NOT atthasdef AND attidentity = '' AND typdefault IS NULL,
        attgenerated <> '' OR attidentity = 'a',
        EXISTS (SELECT FROM pg_index JOIN pg_class ON pg_class.oid = indrelid
                WHERE indrelid = attrelid AND indisvalid AND (indisunique OR relkind = 'p')
                  AND indnatts = 1 AND indkey[0] = attnum)
      FROM pg_attribute JOIN pg_type ON pg_type.oid = atttypid
      WHERE attrelid = to_regclass(?) AND attnum > 0 AND NOT attisdropped
      ORDER BY attnum
      """;

  @Override
  public String driver() {
    return "org.postgresql.Driver";
  }

  @Override
  public String url(ResolvedConnection connection) {
    return connection.address();
  }

  @Override
  public Map<String, String> properties(boolean readOnly, Duration timeout) {
    return Map.of(
        "ApplicationName",
        "composite",
        "loginTimeout",
        String.valueOf(timeout.toSeconds()),
        "connectTimeout",
        String.valueOf(timeout.toSeconds()),
        "sslResponseTimeout",
        String.valueOf(timeout.toMillis()),
        "socketFactory",
        WatchedSockets.class.getName(),
        "socketTimeout",
        String.valueOf(readOnly ? SILENCE_SECONDS_READING : SILENCE_SECONDS_WRITING),
        "tcpKeepAlive",
        "true",
        "reWriteBatchedInserts",
        "true",
        "binaryTransfer",
        "false");
  }

  /**
   * Behind a pooler the session is an app's next, so nothing may stay in it: no setting, and no
   * prepared statement. A pooler shows by the process number that it makes up for its client.
   */
  @Override
  public void prepare(Database database, boolean readOnly) throws SQLException {
    PGConnection connection = database.connection().unwrap(PGConnection.class);
    try (Statement statement = database.connection().createStatement();
        ResultSet process = statement.executeQuery("SELECT pg_backend_pid()")) {
      if (!process.next() || process.getLong(1) != connection.getBackendPID()) {
        connection.setPrepareThreshold(0);
      }
    }
  }

  @Override
  public boolean setsByTransaction() {
    return true;
  }

  /** In a zone's name, PostgreSQL would take an offset with the opposite sign. */
  @Override
  public List<String> beginRead(ZoneId sessionZone) {
    String zone =
        sessionZone.normalized() instanceof ZoneOffset offset
            ? "INTERVAL '" + offset.getTotalSeconds() + " seconds'"
            : "'" + sessionZone.getId() + "'";
    return List.of("SET TRANSACTION READ ONLY; SET LOCAL TIME ZONE " + zone + "; " + NO_NOTICES);
  }

  @Override
  public String beginWrite() {
    return "BEGIN; SET LOCAL TIME ZONE 'UTC'; SET LOCAL lock_timeout = '"
        + ROW_LOCK_SECONDS
        + "s'; "
        + NO_NOTICES;
  }

  @Override
  public void checkIsOneStatement(String sql) throws SQLException {
    if (Parser.parseJdbcSql(sql, true, false, true, false, false).size() > 1) {
      throw new SQLException("it has more than one statement");
    }
  }

  @Override
  public Optional<String> nameProblem(String name) {
    if (name.indexOf('\0') >= 0) {
      return Optional.of("has a NUL character");
    }
    return name.getBytes(UTF_8).length > NAME_BYTES
        ? Optional.of("is longer than PostgreSQL's 63 bytes")
        : Optional.empty();
  }

  @Override
  public String identityOf(String column) {
    return column;
  }

  @Override
  public String columnType(FieldType type) {
    return switch (type) {
      case TEXT -> "text";
      case NUMBER -> "numeric";
      case INTEGER -> "bigint";
      case BOOLEAN -> "boolean";
      case DATE -> "date";
      case TIMESTAMP -> "timestamptz";
    };
  }

  @Override
  public String keyType() {
    return "text COLLATE \"C\"";
  }

  @Override
  public List<TableColumn> describe(Database database, String table) throws SQLException {
    List<TableColumn> columns = new ArrayList<>();
    for (TableColumn column :
        TableColumn.query(database.connection(), COLUMNS, List.of(quoteTable(table)))) {
      boolean mayBeMoney = column.type() == FieldType.TEXT && !column.typeName().equals("text");
      columns.add(
          mayBeMoney
              ? Money.of(database, column.declaredType()).map(column::holding).orElse(column)
              : column);
    }
    return columns;
  }

  /** A column without a zone ignores the offset, and so gets the time in the definition's zone. */
  @Override
  public @Nullable Object parameter(Value value, TableColumn column, ZoneId zone) {
    if (column.isBinary() && !value.isEmpty()) {
      return value.text().startsWith("\\x")
          ? value.text()
          : "\\x" + HexFormat.of().formatHex(SqlTypes.toBytes(value));
    }
    if (column.money() != null && !value.isEmpty()) {
      return column.money().write(value.text());
    }
    Value converted = column.convert(value, zone);
    if (converted instanceof Value.Bool bool && column.isOneBit()) {
      return bool.truth() ? "1" : "0";
    }
    if (converted instanceof Value.Timestamp timestamp) {
      return DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(timestamp.instant().atZone(zone));
    }
    return converted.isEmpty() ? null : converted.text();
  }

  /** Untyped, so that the server reads it as the column's type, be it uuid, json or an enum. */
  @Override
  public void bind(PreparedStatement statement, int position, @Nullable Object parameter)
      throws SQLException {
    statement.setObject(position, parameter == null ? null : parameter.toString(), Types.OTHER);
  }

  /** COPY fires a table's triggers, but not its rules. */
  @Override
  public Optional<BulkInsert> bulkInsert(Database database, String table, String tableAndColumns)
      throws SQLException {
    return hasRules(database, table)
        ? Optional.empty()
        : Optional.of(new PostgresCopy(database, tableAndColumns));
  }

  /** A rule may forbid RETURNING. */
  @Override
  public Optional<SetUpdate> setUpdate(Database database, String table, TableShape shape)
      throws SQLException {
    return hasRules(database, table)
        ? Optional.empty()
        : Optional.of(new PostgresSetUpdate(database, quoteTable(table), shape));
  }

  @Override
  public List<String> lackingGrants(Database database, BoundTable table, boolean exists)
      throws SQLException {
    List<String> parts = nameParts(table.name());
    String needed = "SELECT INSERT UPDATE" + (table.deletes() ? " DELETE" : "");
    try (Batches batches = new Batches(database)) {
      return exists
          ? batches.query(
              TABLE_GRANTS, List.of(quoteTable(table.name()), needed), row -> row.getString(1))
          : batches.query(
              SCHEMA_GRANT, List.of(parts.size() > 1 ? parts.get(0) : ""), row -> row.getString(1));
    }
  }

  @Override
  public boolean hasTriggers(Database database, String table) throws SQLException {
    return !database.texts(TRIGGERS, quoteTable(table)).isEmpty();
  }

  @Override
  public String checkDeferredConstraints() {
    return "SET CONSTRAINTS ALL IMMEDIATE; SET CONSTRAINTS ALL DEFERRED; ";
  }

  /** A stronger lock would wait for an app that only refers to the row. */
  @Override
  public String lockingRead() {
    return " FOR NO KEY UPDATE";
  }

  @Override
  public List<SchemaChange> indexKey(Database database, String table, String column)
      throws SQLException {
    return PostgresKeyIndex.of(database, table, column);
  }

  @Override
  public boolean hasReadAReloadedTable(Database database) throws SQLException {
    // The catalog's rows are those of the snapshot, while the function knows the present file.
    String sql =
        """
        SELECT 1 FROM pg_locks LEFT JOIN pg_class ON pg_class.oid = relation
        WHERE pid = pg_backend_pid() AND locktype = 'relation'
          AND (pg_class.oid IS NULL OR relfilenode NOT IN (0, pg_relation_filenode(relation)))
        """;
    return !database.texts(sql).isEmpty();
  }

  @Override
  public boolean isBeingRestored(Database database) throws SQLException {
    return !database.texts(RESTORES).isEmpty();
  }

  @Override
  public boolean isDenied(SQLException failure) {
    return INSUFFICIENT_PRIVILEGE.equals(failure.getSQLState());
  }

  @Override
  public boolean isDuplicate(SQLException failure) {
    return UNIQUE_VIOLATION.equals(failure.getSQLState());
  }

  /** As text, since not every type has an equality, and some ignore letter case. */
  @Override
  public Optional<String> holds(TableColumn column) {
    return Optional.of(
        "CAST(%s AS text) COLLATE \"C\" IS NOT DISTINCT FROM CAST(CAST(? AS %s) AS text)"
            .formatted(quote(column.name()), column.declaredType()));
  }

  @Override
  public Fault faultOf(SQLException failure) {
    String state = requireNonNullElse(failure.getSQLState(), "");
    if (CONTENTION_STATES.matcher(state).lookingAt()) {
      return Fault.CONTENTION;
    }
    return ROW_STATES.matcher(state).lookingAt() ? Fault.ROW : Fault.TARGET;
  }

  /** A result names a domain's base type, but not that of an array's elements. */
  @Override
  public Optional<Decoder> decoder(Database database, ResultSetMetaData result, int position)
      throws SQLException {
    String typeName = result.getColumnTypeName(position);
    return typeName.equals("money") || result.getColumnType(position) == Types.ARRAY
        ? Money.of(database, typeName).map(Money::decoder)
        : Optional.empty();
  }

  /** Outside UTC, a time's text may have an offset with seconds, or the year 10000. */
  @Override
  public Value read(ResultSet row, int position, String typeName, FieldType type, ZoneId zone)
      throws SQLException {
    Value value = SqlTypes.read(row, position, typeName, type, zone);
    if (value instanceof Value.Text && typeName.equals("timestamptz")) {
      OffsetDateTime inUtc = row.getObject(position, OffsetDateTime.class);
      if (inUtc.getYear() > 0 && inUtc.getYear() <= LAST_YEAR) {
        return new Value.Timestamp(inUtc.toInstant());
      }
    }
    return value;
  }

  private boolean hasRules(Database database, String table) throws SQLException {
    try (Batches batches = new Batches(database)) {
      return batches
          .query(HAS_RULES, List.of(quoteTable(table)), row -> row.getBoolean(1))
          .contains(true);
    }
  }
}
