package dev.composite.config.value;

import static java.util.Objects.requireNonNullElse;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A source's fields.
 *
 * @param types of the fields whose type is declared, by the definition or by the source
 * @param assumptions a sentence for each file or table that was not read in the plain way
 * @param currencies of the fields whose amounts have lost one, as it was written
 */
public record Schema(
    List<String> names,
    Map<String, FieldType> types,
    List<String> assumptions,
    Map<String, String> currencies) {
  public static final Schema NONE = untyped(List.of());

  /** One that was stored as JSON may have no currencies. */
  public Schema {
    currencies = requireNonNullElse(currencies, Map.of());
  }

  public Schema(List<String> names, Map<String, FieldType> types, List<String> assumptions) {
    this(names, types, assumptions, Map.of());
  }

  public static Schema untyped(List<String> names) {
    return new Schema(names, Map.of(), List.of());
  }

  public @Nullable FieldType typeOf(String field) {
    FieldType exact = types.get(field);
    if (exact != null || types.isEmpty()) {
      return exact;
    }
    int position = new FieldNames(names).find(field);
    return position == FieldNames.ABSENT ? null : types.get(names.get(position));
  }

  public Schema inCurrencies(Map<String, String> others) {
    return new Schema(names, types, assumptions, others);
  }

  /**
   * These fields, and then the other's new ones. Where both give a type or a currency, the other's
   * stands.
   */
  public Schema with(Schema other) {
    Map<String, FieldType> both = new HashMap<>(types);
    both.putAll(other.types);
    Map<String, String> amounts = new HashMap<>(currencies);
    amounts.putAll(other.currencies);
    return new Schema(
        Stream.concat(names.stream(), other.names.stream()).distinct().toList(),
        both,
        other.assumptions.isEmpty() ? assumptions : other.assumptions,
        amounts);
  }
}
