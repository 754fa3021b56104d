package dev.composite.connectors.jdbc;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.composite.config.value.Json;
import dev.composite.connectors.jdbc.TableFacts.Relation;
import java.sql.SQLException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds all that keeps some tables' log from being followed, before anything is made, and says what
 * to run.
 */
final class LogPrerequisites {
  private static final int OLDEST_VERSION = 130_000;
  private static final String SERVER =
      """
      SELECT current_setting('server_version_num'), current_setting('wal_level'), pg_is_in_recovery(), quote_ident(current_user),
        rolsuper OR rolreplication OR EXISTS (SELECT FROM pg_roles WHERE rolname = 'rds_replication' AND pg_has_role(oid, 'MEMBER')),
        has_database_privilege(current_database(), 'CREATE'), quote_ident(current_database())
      FROM pg_roles WHERE rolname = current_user
      """;

  private static final String OPTIONS =
      "SELECT pubinsert AND pubupdate AND pubdelete AND pubtruncate, pubviaroot FROM pg_publication"
          + " WHERE pubname = ?";

  /** Filters and lists of columns came with version 15, so they are read as JSON. */
  private static final String LISTED =
      """
      SELECT format('%I.%I', schemaname, tablename), to_jsonb(listed) ->> 'rowfilter', to_jsonb(listed) ->> 'attnames'
      FROM pg_publication_tables AS listed WHERE pubname = ?
      """;

  private final Database database;
  private final List<FollowedTable> tables;
  private final @Nullable String publication;
  private final Set<String> problems = new LinkedHashSet<>();

  /** The publication is the connection's own, if it has one. */
  LogPrerequisites(Database database, List<FollowedTable> tables, @Nullable String publication) {
    this.database = database;
    this.tables = tables;
    this.publication = publication;
  }

  /** A sentence or two for each. */
  List<String> problems() throws SQLException {
    List<String> server = database.texts(SERVER).get(0);
    if (Integer.parseInt(server.get(0)) < OLDEST_VERSION || TableFacts.isTrue(server.get(2))) {
      return List.of("It must be a primary server, of PostgreSQL 13 or later.");
    }
    String user = server.get(3);
    SlotSettings settings = SlotSettings.of(database);
    require(server.get(1).equals("logical"), settings.howToLogChanges());
    require(TableFacts.isTrue(server.get(4)), settings.howToLetReplicate(user));
    tables.forEach(table -> check(table, user));
    if (publication != null) {
      checkPublished(publication);
    } else if (!TableFacts.isTrue(server.get(5))
        || !tables.stream()
            .flatMap(table -> table.facts().relations().stream())
            .allMatch(Relation::isOwn)) {
      problems.add(
          "Only the tables' owner, with CREATE on the database %s, can publish them. Have the owner run `%s;`, and give the connection `publication: composite`."
              .formatted(
                  server.get(6), new Publication(database, "composite").statementFor(tables)));
    }
    return List.copyOf(problems);
  }

  private void check(FollowedTable table, String user) {
    TableFacts facts = table.facts();
    Relation root = facts.root();
    if (!facts.isPartitioned() && (!root.kind().equals("r") || facts.relations().size() > 1)) {
      problems.add(
          root.name()
              + " is a view, a foreign table or a table with heirs, which the log does not have as"
              + " one. Remove its `read: log`.");
      return;
    }
    for (Relation part : facts.relations()) {
      require(
          !part.kind().equals("f"),
          "The partition "
              + part.name()
              + " is a foreign table, which is not in the log. Remove `read: log`.");
      require(part.isLogged(), "Run `ALTER TABLE " + part.name() + " SET LOGGED;`.");
      boolean isLikeRoot =
          root.logsWholeRows() ? part.logsWholeRows() : part.key().equals(root.key());
      require(
          part.hasIdentity() && root.hasIdentity() && isLikeRoot,
          "Without a replica identity, its own updates would fail: give %s a primary key, or run `ALTER TABLE %<s REPLICA IDENTITY FULL;`."
              .formatted(part.name()));
      require(
          !part.hasVirtualIdentity(),
          "With a virtual column under REPLICA IDENTITY FULL, its own updates would fail: give %s a primary key, and run `ALTER TABLE %<s REPLICA IDENTITY DEFAULT;`."
              .formatted(part.name()));
    }
    require(
        !root.hidesRows(),
        "The log would show rows of "
            + root.name()
            + " that a policy hides. Run `ALTER ROLE "
            + user
            + " BYPASSRLS;`.");
    table.used().stream()
        .map(facts.columns()::get)
        .filter(TableFacts.CatalogColumn::isGenerated)
        .forEach(
            column ->
                problems.add(
                    "The log lacks the generated column `%s` of %s. Leave it out of the definition, or work it out under another name with `compute`."
                        .formatted(column.name(), root.name())));
  }

  private void checkPublished(String name) throws SQLException {
    String quoted = database.dialect().quote(name);
    List<List<String>> options = database.texts(OPTIONS, name);
    if (options.isEmpty()) {
      problems.add("Run `" + new Publication(database, quoted).statementFor(tables) + ";`.");
      return;
    }
    String alter = "Run `ALTER PUBLICATION " + quoted;
    require(
        TableFacts.isTrue(options.get(0).get(0)),
        alter + " SET (publish = 'insert, update, delete, truncate');`.");
    boolean namesParents = TableFacts.isTrue(options.get(0).get(1));
    Map<String, List<String>> listed =
        database.texts(LISTED, name).stream()
            .collect(toMap(row -> row.get(0), row -> row, (first, second) -> first));
    for (FollowedTable table : tables) {
      TableFacts facts = table.facts();
      List<Relation> senders =
          listed.containsKey(facts.root().name()) ? List.of(facts.root()) : facts.leaves();
      List<Relation> absent =
          senders.stream().filter(part -> !listed.containsKey(part.name())).toList();
      if (absent.isEmpty()) {
        senders.forEach(part -> checkWhole(table, requireNonNull(listed.get(part.name()))));
      } else if (namesParents && !facts.parents().isEmpty()) {
        problems.add(alter + " SET (publish_via_partition_root = false);`.");
      } else {
        (facts.toPublish().contains(facts.root()) ? facts.toPublish() : absent)
            .forEach(part -> problems.add(alter + " ADD TABLE " + part.name() + ";`."));
      }
    }
  }

  private void checkWhole(FollowedTable table, List<String> listed) {
    boolean hasColumns =
        listed.get(2).isEmpty()
            || List.of(Json.read(listed.get(2), String[].class))
                .containsAll(table.used().stream().map(table.names()::get).toList());
    require(
        listed.get(1).isEmpty() && hasColumns,
        "The publication leaves out rows or columns of " + listed.get(0) + ". Publish it whole.");
  }

  private void require(boolean holds, String mend) {
    if (!holds) {
      problems.add(mend);
    }
  }
}
