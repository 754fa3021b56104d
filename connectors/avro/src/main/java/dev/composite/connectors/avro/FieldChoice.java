package dev.composite.connectors.avro;

import dev.composite.config.value.FieldType;
import dev.composite.config.value.Keys;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the fields of a row's schema. A column keeps the name and the types that its field has
 * had, and no other column gets that name, so the schema is compatible with those before it.
 */
final class FieldChoice {
  private static final int HASH_DIGITS = 8;

  private final List<AvroColumn> columns;
  private final List<AvroField> earlier = new ArrayList<>();
  private final Set<String> taken = new HashSet<>();

  private FieldChoice(List<AvroColumn> columns, List<AvroField> newestFirst) {
    this.columns = columns;
    for (AvroField field : newestFirst) {
      if (taken.add(field.name())) {
        earlier.add(field);
      }
    }
  }

  /** A column that has neither a type nor a value yet gets no field, as any type may be wrong. */
  static List<AvroField> of(List<AvroColumn> columns, List<AvroField> newestFirst) {
    FieldChoice choice = new FieldChoice(columns, newestFirst);
    List<AvroField> own = new ArrayList<>();
    List<AvroField> exact = new ArrayList<>();
    for (AvroColumn column : columns) {
      Optional<AvroField> field = choice.ownField(column);
      field.ifPresent(own::add);
      field.flatMap(found -> choice.exactField(column, found)).ifPresent(exact::add);
    }
    return Stream.concat(own.stream(), exact.stream()).toList();
  }

  private Optional<AvroField> ownField(AvroColumn column) {
    Optional<AvroField> before = AvroField.find(earlier, column, false);
    List<FieldType> types = typesOf(column, before.orElse(null));
    if (types.isEmpty()) {
      return Optional.empty();
    }
    String name =
        before.map(AvroField::name).orElseGet(() -> newName(plainName(column.name()), column));
    return Optional.of(new AvroField(name, column.name(), types, false));
  }

  private Optional<AvroField> exactField(AvroColumn column, AvroField own) {
    Optional<AvroField> before = AvroField.find(earlier, column, true);
    if (before.isPresent() || !column.hasRoundedValues() || own.types().get(0) == FieldType.TEXT) {
      return before;
    }
    String name = newName(own.name() + "_exact", column);
    return Optional.of(new AvroField(name, column.name(), List.of(FieldType.TEXT), true));
  }

  private static List<FieldType> typesOf(AvroColumn column, @Nullable AvroField before) {
    FieldType declared = column.declared();
    if (declared != null) {
      // A registry lets a string become a decimal's bytes, and readers then take text for a number.
      return before != null && List.of(declared, FieldType.TEXT).contains(before.types().get(0))
          ? before.types()
          : List.of(declared);
    }
    FieldType seen = column.seen();
    if (before == null) {
      return seen == null ? List.of() : List.of(seen);
    }
    return seen == null || before.typeFor(seen).isPresent()
        ? before.types()
        : List.of(before.types().get(0), FieldType.TEXT);
  }

  /** Where columns would share a name, each gets a mark that does not depend on their order. */
  private String newName(String wanted, AvroColumn column) {
    boolean isShared =
        !wanted.equals(column.name())
            && columns.stream()
                .map(AvroColumn::name)
                .anyMatch(other -> !other.equals(column.name()) && plainName(other).equals(wanted));
    String name = wanted;
    if (isShared || taken.contains(name)) {
      name += "_" + Keys.sha256(column.name()).substring(0, HASH_DIGITS);
    }
    while (!taken.add(name)) {
      name += "_";
    }
    return name;
  }

  /** Avro's names are ASCII letters, digits and underscores. */
  private static String plainName(String column) {
    return column.replaceAll("\\W", "_").replaceFirst("^(?=\\d)", "_");
  }
}
