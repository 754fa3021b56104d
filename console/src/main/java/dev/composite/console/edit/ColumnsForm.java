package dev.composite.console.edit;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The form of a composite's output columns and key. */
public final class ColumnsForm {
  /** A column's kind is one of these two, or a roll-up. */
  private static final String COPY = "copy";

  private static final String FORMULA = "formula";

  private ColumnsForm() {}

  public static void apply(Mapping definition, Form form) {
    List<Mapping> columns = definition.mappings("columns");
    List<Object> key = definition.items("key");
    Map<String, String> newNames = new HashMap<>();
    for (int row = 0; row < columns.size(); row++) {
      Mapping column = columns.get(row);
      newNames.put(
          column.text("name"), form.get("key", row).isEmpty() ? "" : form.get("name", row));
      update(column, form.get("name", row), form.get("kind", row), form.get("input", row));
    }
    key.replaceAll(part -> renamed(part, newNames.getOrDefault(columnOf(part), columnOf(part))));
    columns.stream()
        .map(column -> column.text("name"))
        .filter(
            name ->
                newNames.containsValue(name)
                    && key.stream().noneMatch(part -> columnOf(part).equals(name)))
        .toList()
        .forEach(key::add);
    act(columns, form);
    if (!columns.isEmpty() || !definition.text("columns").equals("all")) {
      List<String> names = names(columns);
      key.removeIf(part -> columnOf(part).isEmpty() || !names.contains(columnOf(part)));
      definition.set("columns", columns.isEmpty() ? "all" : columns);
      if (!key.equals(definition.items("key"))) {
        definition.set("key", key);
      }
    }
  }

  public static String kindOf(Mapping column) {
    return column.text("rollup", column.has(FORMULA) ? FORMULA : COPY);
  }

  /**
   * The field, or the formula. A roll-up's formula is shown as a spreadsheet would, after an equals
   * sign.
   */
  public static String inputOf(Mapping column) {
    return column.has(FORMULA)
        ? (column.has("rollup") ? "=" : "") + column.text(FORMULA)
        : column.text("from");
  }

  public static boolean isKey(Mapping definition, Mapping column) {
    return definition.items("key").stream()
        .anyMatch(part -> columnOf(part).equals(column.text("name")));
  }

  public static boolean uses(Mapping definition, String field) {
    return definition.mappings("columns").stream()
        .anyMatch(column -> column.text("from").equals(field));
  }

  /** A field as columns name it: bare in a union. */
  public static String reference(Mapping definition, String alias, String field) {
    return definition.has("union") ? field : alias + "." + field;
  }

  private static void update(Mapping column, String name, String kind, String input) {
    column.set("name", name);
    if (!kind.equals(kindOf(column)) || !input.equals(inputOf(column).strip())) {
      boolean computed = kind.equals(FORMULA) || input.startsWith("=");
      column
          .set("rollup", kind.equals(COPY) || kind.equals(FORMULA) ? "" : kind)
          .set("from", computed ? "" : input)
          .set(FORMULA, computed ? input.replaceFirst("^=", "") : "");
    }
  }

  private static void act(List<Mapping> columns, Form form) {
    form.rearrange(columns);
    if (form.asks(FORMULA)) {
      columns.add(
          Mapping.empty().set("name", Form.unused("column", names(columns))).set(FORMULA, "0"));
    } else if (form.asks("by-name") && !form.get("by-name").isEmpty()) {
      addCopy(columns, form.get("by-name"));
    } else if (form.asks("tick")
        && !columns.removeIf(column -> column.text("from").equals(form.object()))) {
      addCopy(columns, form.object());
    }
  }

  private static void addCopy(List<Mapping> columns, String field) {
    columns.add(
        Mapping.empty()
            .set("name", Form.unused(field.substring(field.indexOf('.') + 1), names(columns)))
            .set("from", field));
  }

  private static List<String> names(List<Mapping> columns) {
    return columns.stream().map(column -> column.text("name")).toList();
  }

  private static String columnOf(Object keyPart) {
    return keyPart instanceof Mapping mapping ? mapping.text("column") : keyPart.toString();
  }

  private static Object renamed(Object keyPart, String name) {
    return keyPart instanceof Mapping mapping ? mapping.set("column", name) : name;
  }
}
