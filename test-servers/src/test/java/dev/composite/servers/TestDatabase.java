package dev.composite.servers;

import static java.util.Objects.requireNonNullElse;

import java.net.URI;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** One test's own database. Its server may restart between calls. */
public record TestDatabase(String url, String user, String password) {

  public static TestDatabase sqlite(Path file) {
    return new TestDatabase("jdbc:sqlite:" + file, "", "");
  }

  /** Its line in connections.yaml. */
  public String connection(String name) {
    return "%s: {jdbc: '%s', user: '%s', password: '%s'}\n".formatted(name, url, user, password);
  }

  public String urlWithLogin() {
    return url + "?user=" + user + "&password=" + password;
  }

  public int port() {
    return URI.create(url.substring("jdbc:".length())).getPort();
  }

  /** The same database, through something that stands in front of its server. */
  public TestDatabase atPort(int port) {
    return new TestDatabase(url.replace(":" + port() + "/", ":" + port + "/"), user, password);
  }

  public Connection connect() throws SQLException {
    return DriverManager.getConnection(url, user, password);
  }

  public void execute(String... statements) throws SQLException {
    try (Connection connection = connect();
        Statement statement = connection.createStatement()) {
      for (String sql : statements) {
        statement.executeUpdate(sql);
        if (sql.startsWith("ALTER")) {
          IdleSession.end(); // It has the defaults that its database and role had when it began.
        }
      }
    }
  }

  /**
   * Each row's cells joined by bars, or the failure, so that a test can wait for a table to appear.
   */
  public List<String> rows(String query) {
    try {
      if (PostgresServer.isAt(url)) {
        return IdleSession.rows(this, query);
      }
      try (Connection connection = connect()) {
        return rows(connection, query);
      }
    } catch (SQLException failure) {
      return List.of(failure.toString());
    }
  }

  public static List<String> rows(Connection connection, String query) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(query)) {
      List<String> rows = new ArrayList<>();
      while (result.next()) {
        StringJoiner row = new StringJoiner("|");
        for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
          row.add(requireNonNullElse(result.getString(column), ""));
        }
        rows.add(row.toString());
      }
      return rows;
    }
  }
}
