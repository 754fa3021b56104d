package dev.composite.connectors.jdbc;

import static java.util.stream.Collectors.joining;

import dev.composite.connectors.jdbc.TableFacts.Relation;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * PostgreSQL's list of the tables whose changes a slot sends.
 *
 * <p>Updates of a published table fail unless it has a replica identity, and a partitioned table
 * hands its publications to each new partition, but not its identity. So a job publishes the
 * partitions that it has checked, one by one. A second publication has only the inserts of the
 * partitioned tables, which need no identity, so that a new partition shows at its first row.
 */
record Publication(Database database, String name) {
  private static final String OF_NEW_PARTITIONS = "_parts";
  private static final int PUBLISHES_SCHEMAS = 15;
  private static final int PUBLISHES_GENERATED_COLUMNS = 18;

  /** Each row's revision, so that a table which has been out of it meanwhile shows. */
  private static final String REVISION =
      """
      SELECT concat(pg_publication.xmin, ARRAY(SELECT oid FROM pg_publication_rel
        WHERE prpubid = pg_publication.oid AND prrelid = ANY (CAST(? AS oid[])) ORDER BY oid))
      FROM pg_publication WHERE pubname = ?
      """;

  private static final String RELATIVES =
      """
      WITH followed AS (SELECT unnest(CAST(? AS oid[])) AS oid),
        relative AS (SELECT oid FROM followed UNION SELECT CAST(relid AS oid) FROM followed, pg_partition_ancestors(oid)),
        own AS (SELECT oid FROM pg_publication WHERE pubname = ?)
      """;

  /** A table without an entry may be unlogged for a while, which shows only in its new file. */
  private static final String ENTRIES =
      RELATIVES
          + """
          SELECT coalesce(entry.oid, relfilenode) FROM relative JOIN pg_class USING (oid) CROSS JOIN own
            LEFT JOIN pg_publication_rel AS entry ON prrelid = relative.oid AND prpubid = own.oid
          ORDER BY relative.oid
          """;

  /** A table's dependency on its schema is revised when it moves. */
  private static final String SCHEMA_ENTRIES =
      RELATIVES
          + """
          SELECT entry.oid, pg_depend.xmin FROM relative JOIN pg_class USING (oid) CROSS JOIN own
            JOIN pg_publication_namespace AS entry ON pnnspid = relnamespace AND pnpubid = own.oid
            JOIN pg_depend ON classid = pg_class.tableoid AND objid = relative.oid AND refobjid = relnamespace
          ORDER BY relative.oid
          """;

  private static final String REACHES_NEW_PARTITIONS =
      """
      SELECT FROM pg_publication JOIN pg_publication_rel ON prpubid = pg_publication.oid JOIN pg_class ON pg_class.oid = prrelid
      WHERE pubname = ? AND relkind = 'p' AND relreplident <> 'd'
      """;

  /** For a person to run. It names a partitioned table if new partitions get its primary key. */
  String statementFor(List<FollowedTable> tables) throws SQLException {
    return creation(tables.stream().flatMap(table -> table.facts().toPublish().stream()));
  }

  /**
   * It gives way to an app that holds a table's lock, and never queues in front of that app's
   * writes for long.
   */
  void create(List<FollowedTable> tables) throws SQLException {
    List<TableFacts> facts = tables.stream().map(FollowedTable::facts).toList();
    String leaves = creation(facts.stream().flatMap(table -> table.leaves().stream()));
    String roots = list(facts.stream().filter(TableFacts::isPartitioned).map(TableFacts::root));
    database.executeAlone(
        roots.isEmpty()
            ? leaves
            : "%s; CREATE PUBLICATION %s%s WITH (publish = 'insert')"
                .formatted(leaves, name + OF_NEW_PARTITIONS, roots));
  }

  /** Those that {@link #create} has made, and that are there. */
  List<String> made() throws SQLException {
    String sql = "SELECT pubname FROM pg_publication WHERE pubname IN (?, ?) ORDER BY pubname";
    return database.texts(sql, name, name + OF_NEW_PARTITIONS).stream()
        .map(row -> row.get(0))
        .toList();
  }

  void drop() throws SQLException {
    List<String> made = made();
    if (!made.isEmpty()) {
      database.executeAlone("DROP PUBLICATION IF EXISTS " + String.join(", ", made));
    }
  }

  /** Whether it covers partitions to come that would have no identity. */
  boolean endangersNewPartitions() throws SQLException {
    return !database.texts(REACHES_NEW_PARTITIONS, name).isEmpty();
  }

  /** It changes with the publication's options, and with the tables' own entries. */
  String revision(List<TableFacts> tables) throws SQLException {
    return database.texts(REVISION, oids(tables.stream().map(TableFacts::root)), name).toString();
  }

  /** It changes with whatever else publishes the tables: a partition, a parent or a schema. */
  String coverage(List<TableFacts> tables) throws SQLException {
    String oids = oids(tables.stream().flatMap(table -> table.relations().stream()));
    List<List<String>> entries = new ArrayList<>(database.texts(ENTRIES, oids, name));
    if (version() >= PUBLISHES_SCHEMAS) {
      entries.addAll(database.texts(SCHEMA_ENTRIES, oids, name));
    }
    return entries.toString();
  }

  /** A generated column that is part of an identity, and is not published, makes updates fail. */
  private String creation(Stream<Relation> relations) throws SQLException {
    return "CREATE PUBLICATION "
        + name
        + list(relations)
        + (version() >= PUBLISHES_GENERATED_COLUMNS
            ? " WITH (publish_generated_columns = stored)"
            : "");
  }

  private int version() throws SQLException {
    return database.connection().getMetaData().getDatabaseMajorVersion();
  }

  private static String list(Stream<Relation> relations) {
    String names = relations.map(Relation::name).distinct().collect(joining(", "));
    return names.isEmpty() ? "" : " FOR TABLE " + names;
  }

  /** As the text of an array. */
  static String oids(Stream<Relation> relations) {
    return relations.map(part -> String.valueOf(part.oid())).collect(joining(",", "{", "}"));
  }
}
