package dev.composite.store.access;

import dev.composite.config.value.Keys;
import dev.composite.store.Store;
import java.security.SecureRandom;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import org.jdbi.v3.core.statement.StatementContext;

/** A tenant's named tokens. They are long and random, so a plain SHA-256 keeps them safe. */
public record Tokens(Store store) {
  private static final int SECRET_BYTES = 32;
  private static final SecureRandom RANDOM = new SecureRandom();
  private static final String SELECT =
      "SELECT name, role_name, created_at FROM tokens WHERE tenant = ?";

  /** The name of the token that a server is started with, which is in no store. */
  public static final String FIRST = "admin";

  public record Token(String name, Role role, Instant createdAt) {}

  public static String newSecret() {
    byte[] bytes = new byte[SECRET_BYTES];
    RANDOM.nextBytes(bytes);
    return HexFormat.of().formatHex(bytes);
  }

  /** Returns the secret, which cannot be had again; empty if the name is taken. */
  public Optional<String> create(String name, Role role) {
    if (name.equalsIgnoreCase(FIRST)) {
      return Optional.empty();
    }
    String secret = newSecret();
    String sql = "INSERT INTO tokens VALUES (?, ?, ?, ?, ?) ON CONFLICT DO NOTHING";
    long now = store.clock().millis();
    Object[] row = {store.tenant(), name, Keys.sha256(secret), role.name(), now};
    int added = store.write(handle -> handle.execute(sql, row));
    return added == 0 ? Optional.empty() : Optional.of(secret);
  }

  public List<Token> list() {
    return store.read(
        handle ->
            handle.select(SELECT + " ORDER BY name", store.tenant()).map(Tokens::read).list());
  }

  public Optional<Token> withHash(String hash) {
    String sql = SELECT + " AND token_hash = ?";
    return store.read(
        handle -> handle.select(sql, store.tenant(), hash).map(Tokens::read).findOne());
  }

  /** Returns whether there was one. */
  public boolean revoke(String name) {
    String sql = "DELETE FROM tokens WHERE tenant = ? AND name = ?";
    return store.write(handle -> handle.execute(sql, store.tenant(), name)) > 0;
  }

  private static Token read(ResultSet row, StatementContext context) throws SQLException {
    return new Token(
        row.getString(1), Role.valueOf(row.getString(2)), Instant.ofEpochMilli(row.getLong(3)));
  }
}
