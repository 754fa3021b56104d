package dev.composite.connectors.jdbc;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import dev.composite.config.value.Json;
import dev.composite.spi.TransactionLog.SnapshotNeeded;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;

/**
 * What PostgreSQL's catalog says of a table whose log is followed. To ask takes no lock on the
 * table.
 *
 * @param relations the table, and then any partitions or heirs
 * @param parents the tables of which it is a partition, if any
 * @param spellings by column, what its type's enums and composite types make of its stored values
 */
record TableFacts(
    List<Relation> relations,
    List<CatalogColumn> columns,
    List<String> parents,
    Map<String, String> spellings) {
  private static final String RELATIONS =
      """
      WITH RECURSIVE tree(oid, depth) AS (
        SELECT CAST(to_regclass(?) AS oid), 0
        UNION ALL SELECT inhrelid, depth + 1 FROM pg_inherits JOIN tree ON inhparent = tree.oid)
      SELECT tree.oid, format('%I.%I', nspname, relname), relkind, relreplident, relfilenode, reltoastrelid <> 0,
        relpersistence = 'p', row_security_active(tree.oid), pg_has_role(relowner, 'USAGE'),
        (SELECT array_to_json(ARRAY(
            SELECT attname FROM unnest(indkey) WITH ORDINALITY AS part(number, place)
              JOIN pg_attribute ON attrelid = indrelid AND attnum = number
            WHERE place <= indnkeyatts ORDER BY place))
          FROM pg_index WHERE indrelid = tree.oid AND indimmediate
            AND CASE relreplident WHEN 'i' THEN indisreplident ELSE indisprimary END),
        EXISTS (SELECT FROM pg_attribute WHERE attrelid = tree.oid AND attgenerated = 'v' AND NOT attisdropped)
      FROM tree JOIN pg_class ON pg_class.oid = tree.oid JOIN pg_namespace ON pg_namespace.oid = relnamespace
      ORDER BY depth, tree.oid
      """;
  private static final String COLUMNS =
      """
      SELECT attname, atttypid, atttypmod, attstorage <> 'p', attgenerated <> '', xmin
      FROM pg_attribute WHERE attrelid = to_regclass(?) AND attnum > 0 AND NOT attisdropped ORDER BY attnum
      """;
  private static final String PARENTS =
      "SELECT CAST(relid AS oid) FROM pg_partition_ancestors(to_regclass(?)) OFFSET 1";

  /**
   * It looks inside arrays, domains, composite types and ranges. Types below 16384 are built in.
   */
  private static final String SPELLINGS =
      """
      WITH RECURSIVE held(name, type) AS (
        SELECT attname, atttypid FROM pg_attribute WHERE attrelid = to_regclass(?) AND atttypid >= 16384
        UNION SELECT name, part FROM held JOIN pg_type ON pg_type.oid = type, LATERAL (
            SELECT typelem UNION SELECT typbasetype UNION SELECT atttypid FROM pg_attribute WHERE attrelid = typrelid
            UNION SELECT rngsubtype FROM pg_range WHERE rngtypid = type OR to_jsonb(pg_range) ->> 'rngmultitypid' = CAST(type AS text)
          ) AS parts(part) WHERE part >= 16384)
      SELECT name, string_agg(fact, ' ' ORDER BY fact) FROM held JOIN pg_type ON pg_type.oid = type, LATERAL (
          SELECT concat(oid, ':', xmin) FROM pg_enum WHERE enumtypid = type
          UNION SELECT concat(attrelid, ':', attnum, ':', atttypid) FROM pg_attribute WHERE attrelid = typrelid AND attnum > 0
        ) AS facts(fact) GROUP BY name
      """;

  /**
   * A table or a partition.
   *
   * @param name as SQL has it
   * @param replicaIdentity what the log has of an old row: its primary key (d), an index (i), all
   *     (f) or nothing (n)
   * @param key the columns of that index, or else of the primary key
   */
  record Relation(
      long oid,
      String name,
      String kind,
      String replicaIdentity,
      String file,
      boolean hasLargeValues,
      boolean isLogged,
      boolean hidesRows,
      boolean isOwn,
      List<String> key,
      boolean hasVirtualColumn) {
    boolean logsWholeRows() {
      return replicaIdentity.equals("f");
    }

    /** No publication can have such a column, and updates fail if it is part of an identity. */
    boolean hasVirtualIdentity() {
      return logsWholeRows() && hasVirtualColumn;
    }

    /** Otherwise its updates and deletes would fail once it is published. */
    boolean hasIdentity() {
      return logsWholeRows() || (!replicaIdentity.equals("n") && !key.isEmpty());
    }
  }

  /** Its revision changes whenever it is altered, also to the type that it had. */
  record CatalogColumn(
      String name,
      long type,
      int modifier,
      boolean mayBeLarge,
      boolean isGenerated,
      String revision) {
    /** Checkpoints have its hash, so another text would cost every followed table a snapshot. */
    String outline() {
      return "Column[name=%s, type=%s, modifier=%s, mayBeLarge=%s, isGenerated=%s, revision=%s]"
          .formatted(name, type, modifier, mayBeLarge, isGenerated, revision);
    }
  }

  /** The name is quoted. Throws a {@link SnapshotNeeded} if there is no such table. */
  static TableFacts of(Database database, String table) throws SQLException {
    List<Relation> relations =
        database.texts(RELATIONS, table).stream().map(TableFacts::relation).toList();
    if (relations.isEmpty()) {
      throw new SnapshotNeeded("there is no table " + table);
    }
    return new TableFacts(
        relations,
        database.texts(COLUMNS, table).stream().map(TableFacts::column).toList(),
        database.texts(PARENTS, table).stream().map(row -> row.get(0)).toList(),
        database.texts(SPELLINGS, table).stream()
            .collect(toMap(row -> row.get(0), row -> row.get(1))));
  }

  Relation root() {
    return relations.get(0);
  }

  boolean isPartitioned() {
    return root().kind().equals("p");
  }

  /** Those that hold rows. */
  List<Relation> leaves() {
    return relations.stream().filter(part -> !part.kind().equals("p")).toList();
  }

  /** For a publication that outlives partitions: the table, if new ones get its identity. */
  List<Relation> toPublish() {
    return root().replicaIdentity().equals("d") ? List.of(root()) : leaves();
  }

  /**
   * All that could change rows without a word in the log, each under a name for people. The log
   * does not tell when a partition comes, goes or is truncated.
   */
  Map<String, String> outline(Predicate<String> usesColumn) {
    Map<String, String> outline = new TreeMap<>();
    String name = root().name();
    outline.put(
        "the table " + name, root().oid() + " " + root().isLogged() + " " + root().hidesRows());
    outline.put(
        "the identity of " + name,
        relations.stream()
            .map(
                part ->
                    part.replicaIdentity() + part.key() + (part.hasVirtualIdentity() ? "v" : ""))
            .distinct()
            .collect(joining()));
    outline.put(
        "the partitions of " + name,
        relations.stream()
            .skip(1)
            .map(part -> part.oid() + ":" + part.file())
            .collect(joining(" ")));
    columns.stream()
        .filter(column -> usesColumn.test(column.name()))
        .forEach(
            column ->
                outline.put("the column `" + column.name() + "` of " + name, column.outline()));
    spellings.keySet().stream()
        .filter(usesColumn)
        .forEach(
            column ->
                outline.put("the type of `" + column + "` of " + name, spellings.get(column)));
    if (!parents.isEmpty()) {
      outline.put("the parent of " + name, parents.toString());
    }
    return outline;
  }

  private static Relation relation(List<String> row) {
    List<String> key =
        row.get(9).isEmpty() ? List.of() : List.of(Json.read(row.get(9), String[].class));
    return new Relation(
        Long.parseLong(row.get(0)),
        row.get(1),
        row.get(2),
        row.get(3),
        row.get(4),
        isTrue(row.get(5)),
        isTrue(row.get(6)),
        isTrue(row.get(7)),
        isTrue(row.get(8)),
        key,
        isTrue(row.get(10)));
  }

  private static CatalogColumn column(List<String> row) {
    return new CatalogColumn(
        row.get(0),
        Long.parseLong(row.get(1)),
        Integer.parseInt(row.get(2)),
        isTrue(row.get(3)),
        isTrue(row.get(4)),
        row.get(5));
  }

  static boolean isTrue(String cell) {
    return cell.equals("t");
  }
}
