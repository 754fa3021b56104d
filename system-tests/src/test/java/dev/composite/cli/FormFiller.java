package dev.composite.cli;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.options.SelectOption;
import dev.composite.console.edit.ColumnsForm;
import dev.composite.console.edit.FormControl;
import dev.composite.console.edit.SourcesForm;
import dev.composite.host.edit.Pointer;
import dev.composite.host.edit.YamlMap;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Makes a definition as a person would, by typing and pressing buttons, and never opens its YAML.
 */
record FormFiller(Visit visit, YamlMap wanted) {
  private static final Set<String> SOURCE_KINDS = Set.of("file", "table", "topic", "spreadsheet");

  void makeComposite() {
    fill("name", "description");
    visit.page.locator("#id").fill(wanted.text("id"));
    visit.press("Next");
    wanted.mappings("sources").forEach(this::addSource);
    fill("sources");
    visit.press("Next");
    visit
        .page
        .locator("[name=combination][value=" + wanted.mapping("join").text("type") + "]")
        .check();
    visit.settle();
    visit.press("Next");
    addMatches();
    visit.press("Next");
    visit.page.locator("#forward").click();
    visit.expect("#tab-columns").hasAttribute("aria-current", "page");
    visit.settle();
    addColumns();
    visit.follow("Filters");
    fill("where", "having", "top", "checks");
    visit.follow("Targets");
    for (YamlMap target : wanted.mappings("bound")) {
      visit.page.locator("#to").selectOption(target.text("connection"));
      visit.press("Bind");
    }
    fill("bound", "activity", "notify");
    visit.follow("Tests");
    fill("tests");
    visit.follow("Settings");
    fill("window", "timezone", "rebuild", "gate");
    do {
      visit.page.locator("#save").click();
      visit.settle();
    } while (visit.page.locator("#save").textContent().startsWith("Save "));
    visit.expect(".notice.good").hasText("Saved.");
  }

  private void addSource(YamlMap source) {
    String kind = source.names().stream().filter(SOURCE_KINDS::contains).findFirst().orElseThrow();
    visit.page.locator("#from").selectOption(source.text("connection"));
    visit.settle();
    visit.page.locator("[name=new-" + kind + "]").fill(source.text(kind));
    visit.press("Add " + kind);
  }

  private void addMatches() {
    List<YamlMap> entries = wanted.mapping("join").mappings("match");
    for (int row = 0; row < entries.size(); row++) {
      if (row > 0) {
        visit.press("Add another key");
      }
      for (String field : entries.get(row).texts("fields")) {
        enter(
            visit.page.locator("#join-match-" + row + "-" + field.substring(0, field.indexOf('.'))),
            field);
      }
      fillEach(SourcesForm.MATCHES.at(row), "fields");
    }
  }

  private void addColumns() {
    List<YamlMap> columns = wanted.mappings("columns");
    for (int row = 0; row < columns.size(); row++) {
      visit.press("Add formula");
      enter(visit.page.locator("#kind-" + row), ColumnsForm.kindOf(columns.get(row)));
      enter(visit.page.locator("#input-" + row), ColumnsForm.inputOf(columns.get(row)));
      fillEach(ColumnsForm.COLUMNS.at(row), "from", "formula", "rollup");
    }
    wanted
        .texts("key")
        .forEach(
            column ->
                visit.page.locator("#key-" + ColumnsForm.names(wanted).indexOf(column)).check());
  }

  private void fill(String... properties) {
    Stream.of(properties).filter(wanted::has).map(Pointer.ROOT::at).forEach(this::fill);
  }

  private void fillEach(Pointer record, String... except) {
    record.mapping(wanted).names().stream()
        .filter(name -> !List.of(except).contains(name))
        .map(record::at)
        .forEach(this::fill);
  }

  private void fill(Pointer place) {
    Locator fields = visit.page.locator("[name$=':" + place + "']");
    if (fields.count() > 0) {
      String name = fields.first().getAttribute("name");
      List<String> values =
          FormControl.valueOf(name.substring(0, name.indexOf(':')).toUpperCase(Locale.ROOT))
              .shown(place, wanted);
      IntStream.range(0, values.size())
          .forEach(index -> enter(fields.nth(index), values.get(index)));
    } else if (place.in(wanted) instanceof List<?> items) {
      for (int item = 0; item < items.size(); item++) {
        if (visit.page.locator("#remove-" + place.at(item).id()).count() == 0) {
          visit.page.locator("#add-" + place.id()).click();
          visit.settle();
        }
        fillEach(place.at(item));
      }
    } else {
      fillEach(place);
    }
  }

  private void enter(Locator field, String value) {
    if (field.inputValue().equals(value)) {
      return;
    }
    if (!field.isVisible()) {
      field.locator("xpath=ancestor::details/summary").click();
    }
    if (field.evaluate("field => field.tagName").equals("SELECT")) {
      field.selectOption(new SelectOption().setValue(value));
    } else {
      field.fill(value);
      field.blur();
    }
    visit.settle();
  }
}
