package dev.composite.console.edit;

import static java.util.stream.Collectors.joining;

import java.util.List;

/** The form of a composite's name, gate and bound tables. */
public final class SettingsForm {
  private static final List<String> THRESHOLDS =
      List.of("fanoutHaltThreshold", "fanoutBurstRows", "fanoutRowCap", "removalHaltThreshold");

  private SettingsForm() {}

  public static void apply(Mapping definition, Form form) {
    for (String property : List.of("name", "description")) {
      if (!form.get(property).equals(definition.text(property).strip())) {
        definition.set(property, form.get(property));
      }
    }
    Mapping gate = definition.mapping("gate");
    THRESHOLDS.forEach(threshold -> gate.set(threshold, form.get(threshold)));
    definition.set("rebuild", form.get("rebuild"), "on-change").set("gate", gate);

    List<Mapping> targets = definition.mappings("bound");
    for (int row = 0; row < targets.size(); row++) {
      Mapping target = targets.get(row);
      target.set(
          kindOf(target),
          form.get("target", row).isEmpty()
              ? target.text(kindOf(target))
              : form.get("target", row));
      applyMap(target, form, row);
    }
    form.rearrange(targets);
    if (form.asks("bind")) {
      String[] kindAndConnection = form.get("new-target").split(":", 2);
      if (kindAndConnection.length == 2) {
        targets.add(
            Mapping.empty()
                .set("connection", kindAndConnection[1])
                .set(kindAndConnection[0], definition.text("id").replace('-', '_')));
      }
    }
    definition.set("bound", targets);
  }

  public static String kindOf(Mapping target) {
    return target.has("topic") ? "topic" : "table";
  }

  /** The names under which a target gets a column; nothing if it is not mapped. */
  public static String namesOf(Mapping target, String column) {
    Mapping map = target.mapping("map");
    return map.names().stream()
        .filter(name -> map.text(name).equals(column))
        .collect(joining(", "));
  }

  /** Only the columns that the form shows, and whose names were changed, are touched. */
  private static void applyMap(Mapping target, Form form, int row) {
    Mapping map = target.mapping("map");
    for (int position = 0; !form.get("column-" + position, row).isEmpty(); position++) {
      String column = form.get("column-" + position, row);
      String name = form.get("as-" + position, row);
      if (!name.equals(namesOf(target, column))) {
        map.entries().values().removeIf(column::equals);
        if (!name.isEmpty()) {
          map.set(name, column);
        }
      }
    }
    target.set("map", map);
  }
}
