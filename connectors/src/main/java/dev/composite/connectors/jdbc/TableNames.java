package dev.composite.connectors.jdbc;

import dev.composite.config.connection.ConnectionException;
import dev.composite.config.connection.NamedConnection;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** A database's tables and views, named as a source's {@code table} would name them. */
public final class TableNames {
  private static final List<String> KINDS =
      List.of("TABLE", "PARTITIONED TABLE", "FOREIGN TABLE", "VIEW", "MATERIALIZED VIEW");

  private TableNames() {}

  /** Throws a {@link ConnectionException} if the database does not tell. */
  public static List<String> of(NamedConnection connection) {
    try (Database database = new Database(connection, true)) {
      try {
        return list(database.connection());
      } catch (SQLException failure) {
        throw database.failure("cannot list its tables", failure, "Check the user's rights.");
      }
    }
  }

  private static List<String> list(Connection connection) throws SQLException {
    String ownSchema = connection.getSchema();
    List<String> names = new ArrayList<>();
    try (ResultSet tables =
        connection
            .getMetaData()
            .getTables(connection.getCatalog(), null, "%", KINDS.toArray(String[]::new))) {
      while (tables.next()) {
        String schema = tables.getString("TABLE_SCHEM");
        String prefix = schema == null || schema.equals(ownSchema) ? "" : schema + ".";
        names.add(prefix + tables.getString("TABLE_NAME"));
      }
    }
    return names.stream().sorted().toList();
  }
}
