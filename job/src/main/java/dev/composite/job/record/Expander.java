package dev.composite.job.record;

import static java.util.function.Predicate.not;

import dev.composite.config.plan.Expansion;
import dev.composite.config.plan.SourcePlan;
import dev.composite.config.value.FieldNames;
import dev.composite.config.value.FieldType;
import dev.composite.config.value.JsonFlattener;
import dev.composite.config.value.Keys;
import dev.composite.config.value.Texts;
import dev.composite.config.value.Value;
import dev.composite.config.value.ValueException;
import dev.composite.spi.RawRecord;
import dev.composite.spi.connect.Unavailable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Makes the rows of a record under {@code unnest} or {@code unpivot}. Their fields have been
 * renamed.
 */
final class Expander {
  /** The name tells it from the record's other rows. */
  record Element(Value name, RawRecord row) {
    /** As a part of a row key. */
    String id() {
      String key = Keys.of(List.of(name));
      return key.substring(1, key.length() - 1);
    }

    Element bad(String problem) {
      return new Element(name, new RawRecord(row.place(), row.fields(), row.values(), problem));
    }
  }

  private final SourcePlan source;
  private final Expansion expansion;
  private @Nullable FieldNames lastFields;
  private FieldNames renamed = FieldNames.NONE;
  private FieldNames lastRowFields = FieldNames.NONE;

  /** The positions of the fields that every row repeats. */
  private List<Integer> kept = List.of();

  /** The positions of the fields that {@code unpivot} makes rows of. */
  private List<Integer> turned = List.of();

  private TotalColumns totals = TotalColumns.NONE;
  private List<String> totalsLeftOut = List.of();

  private Expander(SourcePlan source, Expansion expansion) {
    this.source = source;
    this.expansion = expansion;
  }

  /** Null for a source whose records are its rows. */
  static @Nullable Expander of(SourcePlan source) {
    Expansion expansion = source.shaping().expansion();
    return expansion == null ? null : new Expander(source, expansion);
  }

  /** The fields of the rows, as far as a header and the definition tell them. */
  FieldNames header(FieldNames fields) {
    bind(fields);
    Stream<String> made =
        expansion instanceof Expansion.Unpivoting unpivot
            ? Stream.of(unpivot.name(), unpivot.value())
            : Stream.concat(
                source.fieldsInUse().stream().filter(expansion::makes),
                Stream.of(Expansion.Unnesting.POSITION));
    return new FieldNames(
        Stream.concat(kept.stream().map(renamed.names()::get), made).distinct().toList());
  }

  /** The types of the fields that are kept, under their new names. */
  Map<String, FieldType> types(FieldNames fields, Map<String, FieldType> declared) {
    bind(fields);
    Map<String, FieldType> types = new HashMap<>();
    for (int position : kept) {
      Optional.ofNullable(declared.get(fields.names().get(position)))
          .ifPresent(type -> types.put(renamed.names().get(position), type));
    }
    return types;
  }

  /** Throws a {@link ValueException} for a record that has something else in its array's place. */
  List<Element> expand(RawRecord record) {
    bind(record.fields());
    return expansion instanceof Expansion.Unpivoting unpivot
        ? unpivot(record, unpivot)
        : unnest(record, ((Expansion.Unnesting) expansion).array());
  }

  /** None for a record that is bad, which is listed when it is shaped. */
  List<Element> expandIfSound(RawRecord record) {
    try {
      return expand(record).stream().filter(element -> element.row().problem() == null).toList();
    } catch (ValueException bad) {
      return List.of();
    }
  }

  boolean hasAssumed() {
    return !totalsLeftOut.isEmpty();
  }

  /** It names the totals of the first record that had any. */
  List<String> assumptions() {
    return hasAssumed() ? List.of(TotalColumns.assumption(source, totalsLeftOut)) : List.of();
  }

  private List<Element> unpivot(RawRecord record, Expansion.Unpivoting unpivot) {
    List<Value> cells = turned.stream().map(record::valueAt).toList();
    List<Element> elements = new ArrayList<>();
    List<String> leftOut = new ArrayList<>();
    for (int index = 0; index < cells.size(); index++) {
      if (isEmpty(cells.get(index))) {
        continue;
      }
      Value name = Value.of(renamed.names().get(turned.get(index)));
      Map<String, Value> made = new LinkedHashMap<>();
      made.put(unpivot.name(), name);
      made.put(unpivot.value(), cells.get(index));
      Element element = element(record, name, made);
      switch (totals.judge(index, cells)) {
        case DATA -> elements.add(element);
        case TOTAL -> leftOut.add(name.text());
        case WRONG_TOTAL -> elements.add(element.bad(TotalColumns.problemIn(source)));
      }
    }
    if (totalsLeftOut.isEmpty()) {
      totalsLeftOut = leftOut;
    }
    return elements;
  }

  private List<Element> unnest(RawRecord record, String array) {
    Value text = record.valueAt(renamed.find(array));
    if (text instanceof Value.Failure || text.equals(Unavailable.VALUE)) {
      String cause = text instanceof Value.Failure failure ? failure.cause() : Unavailable.CAUSE;
      throw new ValueException("in `" + array + "`, " + cause);
    }
    if (isEmpty(text)) {
      refuseObject(record, array);
      return List.of();
    }
    List<Element> elements = new ArrayList<>();
    for (Map<String, Value> made : elementsOf(array, text)) {
      Value position = Value.of(elements.size() + 1);
      made.put(Expansion.Unnesting.POSITION, position);
      elements.add(element(record, position, made));
    }
    return elements;
  }

  private static List<Map<String, Value>> elementsOf(String array, Value text) {
    try {
      return JsonFlattener.elementsOf(array, text.text());
    } catch (ValueException refused) {
      throw new ValueException("in `" + array + "`, " + refused.reason());
    }
  }

  /** An object in the array's place has been flattened, and would pass for an absent array. */
  private void refuseObject(RawRecord record, String array) {
    String written =
        source.shaping().renames().entrySet().stream()
            .filter(rename -> rename.getValue().equals(array))
            .map(Map.Entry::getKey)
            .findFirst()
            .orElse(array);
    for (int position = 0; position < renamed.names().size(); position++) {
      if (Texts.fold(record.fields().names().get(position)).startsWith(Texts.fold(written) + ".")
          && !isEmpty(record.valueAt(position))) {
        throw new ValueException("its `" + array + "` is an object, not an array");
      }
    }
  }

  private Element element(RawRecord record, Value name, Map<String, Value> made) {
    List<String> names = new ArrayList<>();
    List<Value> values = new ArrayList<>();
    for (int position : kept) {
      names.add(renamed.names().get(position));
      values.add(record.valueAt(position));
    }
    names.addAll(made.keySet());
    values.addAll(made.values());
    lastRowFields = lastRowFields.reusedFor(names);
    Supplier<String> place = () -> expansion.placeOfRow(record.place().get(), name.text());
    return new Element(name, new RawRecord(place, lastRowFields, values, null));
  }

  private void bind(FieldNames fields) {
    if (lastFields != null && lastFields.names().equals(fields.names())) {
      return;
    }
    lastFields = fields;
    renamed = new FieldNames(FieldBinding.renamed(fields, source.shaping().renames()));
    List<Integer> all = IntStream.range(0, renamed.names().size()).boxed().toList();
    if (expansion instanceof Expansion.Unpivoting unpivot) {
      List<Integer> named = unpivot.keep().stream().map(renamed::find).toList();
      kept = all.stream().filter(named::contains).toList();
      turned = all.stream().filter(not(kept::contains)).toList();
      totals = TotalColumns.of(source, turned.stream().map(renamed.names()::get).toList());
    } else {
      kept = all.stream().filter(index -> !expansion.makes(renamed.names().get(index))).toList();
    }
  }

  private boolean isEmpty(Value value) {
    return value.isEmpty()
        || (value instanceof Value.Text
            && (Texts.trim(value.text()).isEmpty()
                || source.shaping().emptyTexts().contains(value.text())));
  }
}
