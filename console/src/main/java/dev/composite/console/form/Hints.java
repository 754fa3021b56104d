package dev.composite.console.form;

import dev.composite.console.edit.ColumnsForm;
import dev.composite.console.edit.FormControl;
import dev.composite.console.edit.Mentions;
import dev.composite.console.edit.SourcesForm;
import dev.composite.formula.FormulaNames;
import dev.composite.host.edit.Pointer;
import dev.composite.host.edit.YamlMap;
import java.time.ZoneId;
import java.util.List;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * What to offer in a field, by what the draft and its sources have.
 *
 * @param fieldsOf a source's fields, by its alias
 * @param lists what the workspace has, and what connectors have been asked for, by the property's
 *     place or its name
 */
public record Hints(
    YamlMap draft,
    Function<String, List<String>> fieldsOf,
    List<String> columns,
    List<String> formats,
    Function<Pointer, List<String>> lists) {
  private static final Set<String> OWN_FIELDS =
      Set.of(
          "sources/key",
          "sources/updatedAt",
          "sources/optional",
          "sources/unnest",
          "sources/unpivot/keep");
  private static final List<String> TYPES =
      List.of(
          "text",
          "number",
          "integer",
          "boolean",
          "date",
          "date dd/MM/yyyy",
          "date MM/dd/yyyy",
          "date dd.MM.yyyy",
          "timestamp");

  /** For a value, an item of a list, or a value in a map. */
  public List<String> values(Property property) {
    Pointer pointer = property.pointer();
    if (property.shape() == Property.PropertyShape.CODES) {
      return Stream.concat(Stream.of(FormControl.NONE), property.choices().stream()).toList();
    }
    if (OWN_FIELDS.contains(pointer.property())) {
      return ownFields(pointer);
    }
    if (Mentions.namesAField(pointer)) {
      return references();
    }
    return switch (pointer.property()) {
      case "top/by" ->
          columns.stream().flatMap(column -> Stream.of(column + " desc", column)).toList();
      case "bound/matchOn" -> targetFields(pointer.parent());
      case "sources/format" -> formats;
      case "timezone" -> ZoneId.getAvailableZoneIds().stream().sorted().toList();
      default ->
          Mentions.namesAColumn(pointer)
              ? columns
              : Stream.of(property.choices(), usual(pointer), lists.apply(pointer))
                  .flatMap(List::stream)
                  .toList();
    };
  }

  private static List<String> usual(Pointer pointer) {
    return switch (pointer.property()) {
      case "sources/types", "columns/type" -> TYPES;
      case "sources/delimiter" -> List.of(",", ";", "tab", "|");
      case "sources/encoding" ->
          List.of("UTF-8", "UTF-16", "windows-1252", "ISO-8859-2", "Shift_JIS");
      case "sources/decimal" -> List.of("point", "comma");
      case "sources/empty" -> List.of("NULL", "N/A", "-");
      case "columns/display" -> List.of("#,##0.00", "#,##0", "0.0%", "dd/MM/yyyy", "yyyy-MM");
      default -> List.of();
    };
  }

  /** For the names in a map. */
  public List<String> names(Property property) {
    return Set.of("sources/rename", "sources/types").contains(property.pointer().property())
        ? ownFields(property.pointer())
        : List.of();
  }

  /** Every field of every source, as a column names it. */
  public List<String> references() {
    return allFields((alias, field) -> ColumnsForm.reference(draft, alias, field))
        .distinct()
        .toList();
  }

  /** The names that a formula may read, as it writes them. */
  public List<String> formulaNames() {
    Stream<String> qualified = allFields((alias, field) -> alias + "." + field);
    return Stream.of(references().stream(), qualified, columns.stream())
        .flatMap(Function.identity())
        .distinct()
        .map(FormulaNames::write)
        .toList();
  }

  private Stream<String> allFields(BinaryOperator<String> name) {
    return SourcesForm.aliases(draft).stream()
        .flatMap(alias -> fieldsOf.apply(alias).stream().map(field -> name.apply(alias, field)));
  }

  private List<String> ownFields(Pointer inSource) {
    return fieldsOf.apply(new Pointer(inSource.steps().subList(0, 2)).at("alias").text(draft));
  }

  private List<String> targetFields(Pointer target) {
    List<String> mapped = target.at("map").mapping(draft).names();
    return mapped.isEmpty() ? columns : mapped;
  }
}
