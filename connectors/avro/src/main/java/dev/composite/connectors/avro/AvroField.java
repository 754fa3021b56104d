package dev.composite.connectors.avro;

import static java.util.Objects.requireNonNullElse;

import dev.composite.config.value.FieldType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.avro.JsonProperties;
import org.apache.avro.Schema;

/**
 * A field of a row's schema. It may be null, so that columns can come and go.
 *
 * @param column its column's name, which the field's {@code doc} has if it differs
 * @param types the one that it began with, and text if values of another have come since
 * @param isExact whether it only has, as text, the values that its column's own field rounds
 */
record AvroField(String name, String column, List<FieldType> types, boolean isExact) {
  private static final String EXACT_OF = "exactOf";

  /** Empty for a field of a type that is none of ours. */
  static Optional<AvroField> of(Schema.Field field) {
    List<Schema> branches = field.schema().isUnion() ? field.schema().getTypes() : List.of();
    List<FieldType> types =
        branches.stream().flatMap(branch -> AvroTypes.typeOf(branch).stream()).toList();
    if (types.isEmpty() || types.size() != branches.size() - 1) {
      return Optional.empty();
    }
    String exactOf = field.getProp(EXACT_OF);
    String column = requireNonNullElse(exactOf, requireNonNullElse(field.doc(), field.name()));
    return Optional.of(new AvroField(field.name(), column, types, exactOf != null));
  }

  /** A column's own field, or the one for its exact values. */
  static Optional<AvroField> find(List<AvroField> fields, AvroColumn column, boolean isExact) {
    return fields.stream()
        .filter(field -> field.column.equals(column.name()) && field.isExact == isExact)
        .findFirst();
  }

  Schema.Field schema() {
    List<Schema> branches = new ArrayList<>(List.of(Schema.create(Schema.Type.NULL)));
    types.forEach(type -> branches.add(AvroTypes.schemaOf(type)));
    Schema union = Schema.createUnion(branches);
    String doc = isExact || name.equals(column) ? null : column;
    Schema.Field field = new Schema.Field(name, union, doc, JsonProperties.NULL_VALUE);
    if (isExact) {
      field.addProp(EXACT_OF, column);
    }
    return field;
  }

  /** As what it holds values of a type, if it does. */
  Optional<FieldType> typeFor(FieldType own) {
    for (FieldType type : types) {
      if (type == own || type == FieldType.TEXT || (type.isNumeric() && own.isNumeric())) {
        return Optional.of(type);
      }
    }
    return Optional.empty();
  }
}
