package dev.composite.job;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A random definition, in a form that both its YAML and the oracle's SQL are made from. */
final class RandomDefinition {
  static final List<String> MATCH_FIELDS = List.of("k1", "k2", "k3");
  private static final List<String> JOIN_TYPES = List.of("inner", "left", "right", "full");
  private static final List<String> COERCIONS = List.of("string", "string", "numeric", "exact");
  private static final List<String> ROLLUPS =
      List.of("sum", "count", "count-distinct", "min", "max", "average", "concat");

  /** In a union, a field has no source. */
  record Field(int source, String name) {
    static final int ANY = -1;

    @Override
    public String toString() {
      return source == ANY ? name : "s" + source + "." + name;
    }
  }

  record Source(
      int index,
      boolean keyed,
      boolean json,
      boolean ranked,
      boolean filtered,
      boolean unique,
      String join) {}

  record Entry(List<Field> fields, String coerce) {}

  /**
   * Consecutive sources that share a key: the entries of the first, and each one's fields in their
   * order.
   */
  record SharedKey(List<Entry> entries, Map<Integer, List<Field>> members) {}

  /**
   * A copy of its field; a roll-up of its field, of the product of its two, or of a source's rows;
   * or a formula that doubles its field.
   */
  record Column(String name, String kind, List<Field> fields) {}

  final List<Source> sources = new ArrayList<>();
  final List<Entry> entries = new ArrayList<>();
  final List<SharedKey> sharedKeys = new ArrayList<>();
  final List<Column> columns = new ArrayList<>();
  final List<Column> key = new ArrayList<>();
  final boolean union;
  final boolean matchesEmpty;
  final String dedup;
  private final Random random;

  RandomDefinition(Random random) {
    this.random = random;
    int count = pick(List.of(1, 2, 2, 3, 3, 3, 4, 4));
    union = count > 1 && chance(5);
    matchesEmpty = chance(5);
    for (int index = 0; index < count; index++) {
      sources.add(
          new Source(
              index,
              !chance(3),
              chance(3),
              chance(3),
              chance(6),
              !union && count > 1 && chance(4),
              pick(JOIN_TYPES)));
    }
    for (int source = 1; source < count && !union; source++) {
      addToJoin(source);
    }
    addColumns();
    dedup =
        union
            ? pick(List.of("none", "content-hash", key.isEmpty() ? "none" : "primary-key"))
            : "none";
  }

  boolean isJoin() {
    return !entries.isEmpty();
  }

  boolean uses(Source source, String name) {
    return (name.equals("id") && source.keyed())
        || (name.equals("seen") && source.ranked())
        || (name.equals("g") && source.filtered())
        || Stream.concat(entries.stream().map(Entry::fields), columns.stream().map(Column::fields))
            .flatMap(List::stream)
            .anyMatch(
                field -> field.name().equals(name) && (union || field.source() == source.index()));
  }

  String yaml() {
    StringBuilder yaml =
        new StringBuilder("gate: {fanoutHaltThreshold: 0, removalHaltThreshold: 1}\nsources:\n");
    sources.forEach(source -> yaml.append(yaml(source)));
    if (union) {
      yaml.append("union: {dedup: %s}\n".formatted(dedup));
    } else if (isJoin()) {
      yaml.append("join:\n  nullPolicy: %s\n  match:\n".formatted(matchesEmpty ? "match" : "skip"));
      entries.forEach(
          entry ->
              yaml.append(
                  "    - {fields: %s, coerce: %s}\n".formatted(entry.fields(), entry.coerce())));
    }
    yaml.append("key: %s\ncolumns:\n".formatted(key.stream().map(Column::name).toList()));
    columns.forEach(
        column -> yaml.append("  - {name: %s, %s}\n".formatted(column.name(), yaml(column))));
    return yaml.toString();
  }

  private String yaml(Source source) {
    return "  - {alias: s%d, file: %s, every: 30ms"
            .formatted(source.index(), RandomHistory.fileOf(source))
        + (source.keyed() ? ", key: [id]" : "")
        + (source.ranked() ? ", updatedAt: seen" : "")
        + (source.filtered() ? ", where: 's" + source.index() + ".g <> \"z\"'" : "")
        + (source.unique() ? ", unique: true" : "")
        + (isJoin() ? ", join: " + source.join() : "")
        + "}\n";
  }

  private static String yaml(Column column) {
    Field field = column.fields().get(0);
    return switch (column.kind()) {
      case "copy" -> "from: " + field;
      case "formula" -> "formula: " + field + " * 2";
      case "rows" -> "rollup: count, from: s" + field.source();
      default ->
          "rollup: "
              + column.kind()
              + (column.fields().size() == 1
                  ? ", from: " + field
                  : ", formula: " + field + " * " + column.fields().get(1));
    };
  }

  private void addToJoin(int source) {
    SharedKey last = sharedKeys.isEmpty() ? null : sharedKeys.get(sharedKeys.size() - 1);
    if (last != null && chance(2)) {
      share(last, source);
      return;
    }
    Set<Field> taken = new HashSet<>();
    if (last != null) {
      last.entries().forEach(entry -> taken.addAll(entry.fields()));
      last.members().values().forEach(taken::addAll);
    }
    List<Entry> older =
        entries.stream().filter(entry -> Collections.disjoint(entry.fields(), taken)).toList();
    List<Entry> own =
        !older.isEmpty() && chance(2) ? List.of(pick(older)) : newEntries(source, taken);
    List<Field> fields = ownFields(source, own.size());
    for (int part = 0; part < own.size(); part++) {
      own.get(part).fields().add(fields.get(part));
    }
    sharedKeys.add(new SharedKey(own, new TreeMap<>(Map.of(source, fields))));
  }

  private List<Entry> newEntries(int source, Set<Field> taken) {
    List<Field> free =
        IntStream.range(0, source)
            .boxed()
            .flatMap(earlier -> MATCH_FIELDS.stream().map(name -> new Field(earlier, name)))
            .filter(field -> !taken.contains(field))
            .collect(Collectors.toCollection(ArrayList::new));
    Collections.shuffle(free, random);
    List<Entry> added =
        free.stream()
            .limit(chance(4) ? 2 : 1)
            .map(field -> new Entry(new ArrayList<>(List.of(field)), pick(COERCIONS)))
            .toList();
    entries.addAll(added);
    return added;
  }

  /**
   * A shared key is spelt either in the same entries, or in new ones that name an earlier member.
   */
  private void share(SharedKey shared, int source) {
    List<Field> fields = ownFields(source, shared.entries().size());
    boolean separately = chance(3);
    for (int part = 0; part < fields.size(); part++) {
      Entry entry = shared.entries().get(part);
      if (separately) {
        Field member = pick(List.copyOf(shared.members().values())).get(part);
        boolean oneOnTheLeft =
            shared.members().values().iterator().next().get(part).equals(entry.fields().get(1));
        Field anchor = oneOnTheLeft && chance(2) ? entry.fields().get(0) : member;
        entries.add(new Entry(new ArrayList<>(List.of(anchor, fields.get(part))), entry.coerce()));
      } else {
        entry.fields().add(fields.get(part));
      }
    }
    shared.members().put(source, fields);
  }

  private List<Field> ownFields(int source, int count) {
    List<String> names = new ArrayList<>(MATCH_FIELDS);
    Collections.shuffle(names, random);
    return names.stream().limit(count).map(name -> new Field(source, name)).toList();
  }

  private void addColumns() {
    if (isJoin() && chance(2)) {
      List<Entry> parts = new ArrayList<>(pick(sharedKeys).entries());
      Collections.shuffle(parts, random);
      parts.forEach(entry -> key.add(add("copy", pick(entry.fields()))));
    } else if (!chance(3)) {
      key.add(add("copy", anyField(List.of("g", "k1"))));
    }
    for (int copy = random.nextInt(3) + (key.isEmpty() ? 1 : 0); copy > 0; copy--) {
      add("copy", anyField(List.of("g", "v", "k1")));
    }
    if (chance(3)) {
      add("formula", anyField(List.of("v")));
    }
    for (int rollup = key.isEmpty() ? 0 : random.nextInt(5); rollup > 0; rollup--) {
      if (chance(6)) {
        add("rows", new Field(random.nextInt(sources.size()), "rid"));
      } else if (chance(5)) {
        add(pick(List.of("sum", "count", "max")), anyField(List.of("v")), anyField(List.of("v")));
      } else {
        add(pick(ROLLUPS), anyField(List.of("v")));
      }
    }
  }

  private Column add(String kind, Field... fields) {
    Column column = new Column("c" + columns.size(), kind, List.of(fields));
    columns.add(column);
    return column;
  }

  private Field anyField(List<String> names) {
    return new Field(union ? Field.ANY : random.nextInt(sources.size()), pick(names));
  }

  private boolean chance(int oneIn) {
    return random.nextInt(oneIn) == 0;
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
