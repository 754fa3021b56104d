package dev.composite.console.page;

import dev.composite.config.definition.Scalars;
import dev.composite.host.edit.YamlMap;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The forms that edit a definition: the steps that make a new composite, and the tabs of a saved
 * one.
 */
public enum Section {
  NAME("Name"),
  SOURCES("Sources"),
  COMBINE("Join or union"),
  MATCH("Match keys"),
  PREVIEW("Preview"),
  JOIN("Join"),
  COLUMNS("Columns"),
  FILTERS("Filters"),
  TARGETS("Targets"),
  TESTS("Tests"),
  SETTINGS("Settings"),
  YAML("YAML");

  public static final List<Section> TABS =
      List.of(SOURCES, JOIN, COLUMNS, FILTERS, TARGETS, TESTS, SETTINGS, YAML);

  private final String title;

  Section(String title) {
    this.title = title;
  }

  public String title() {
    return title;
  }

  /** The last part of a tab's address, or the step's name in the address of a new composite. */
  public String address() {
    return Scalars.spell(this);
  }

  static Optional<Section> at(String address) {
    return Stream.of(values()).filter(section -> section.address().equals(address)).findFirst();
  }

  /** One source has nothing to be joined with, and a union has no keys to match. */
  static List<Section> stepsFor(YamlMap draft) {
    boolean isAlone = draft.mappings("sources").size() == 1;
    return Stream.of(NAME, SOURCES, COMBINE, MATCH, PREVIEW)
        .filter(
            step ->
                !(isAlone && (step == COMBINE || step == MATCH))
                    && !(step == MATCH && draft.has("union")))
        .toList();
  }

  /** The tab that has a top-level property. */
  public static Section of(String property) {
    return switch (property) {
      case "sources" -> SOURCES;
      case "join", "union" -> JOIN;
      case "columns", "key", "total" -> COLUMNS;
      case "where", "having", "top", "checks" -> FILTERS;
      case "bound", "activity", "notify" -> TARGETS;
      case "tests" -> TESTS;
      default -> SETTINGS;
    };
  }
}
