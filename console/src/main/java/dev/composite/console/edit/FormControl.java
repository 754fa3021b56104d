package dev.composite.console.edit;

import dev.composite.config.definition.Scalars;
import dev.composite.host.edit.Pointer;
import dev.composite.host.edit.YamlMap;
import dev.composite.host.edit.YamlTrees;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The ways in which a form shows a value. A field is named by one of these and a {@link Pointer},
 * as in {@code list:/sources/0/key}, so any form can be read without knowing which it is.
 */
public enum FormControl {
  TEXT,
  LIST,

  /** A name, its value, the next name, and so on. */
  MAP,

  /** A list in which "none" says that there must be none. */
  CODES,

  /** CSV text, or a list of rows. */
  ROWS;

  public static final String NONE = "none";

  public String nameOf(Pointer pointer) {
    return Scalars.spell(this) + ":" + pointer;
  }

  /** What the fields hold before anyone types. */
  public List<String> shown(Pointer pointer, YamlMap draft) {
    return switch (this) {
      case TEXT -> List.of(pointer.text(draft));
      case LIST -> pointer.texts(draft);
      case CODES ->
          pointer.in(draft) != null && pointer.texts(draft).isEmpty()
              ? List.of(NONE)
              : pointer.texts(draft);
      case MAP ->
          pointer.mapping(draft).names().stream()
              .flatMap(name -> Stream.of(name, pointer.mapping(draft).text(name)))
              .toList();
      case ROWS ->
          List.of(
              pointer.in(draft) instanceof List<?> rows
                  ? YamlTrees.writeList(rows)
                  : pointer.text(draft));
    };
  }

  /** Writes all that differs from what was shown. What cannot be taken is told to the listener. */
  public static void apply(YamlMap draft, Form form, Consumer<String> refusals) {
    for (String field : form.fields().keySet()) {
      for (FormControl input : values()) {
        if (field.startsWith(Scalars.spell(input) + ":/")) {
          Pointer pointer = Pointer.of(field);
          if (!input.tidy(form.all(field)).equals(input.tidy(input.shown(pointer, draft)))) {
            pointer.put(draft, input.read(input.tidy(form.all(field)), pointer, draft, refusals));
          }
        }
      }
    }
  }

  /** Without the blank fields that a form has for adding more. */
  private List<String> tidy(List<String> typed) {
    if (this == TEXT || this == ROWS) {
      return typed.stream().filter(text -> !text.isEmpty()).toList();
    }
    if (this != MAP) {
      return typed.stream().map(String::strip).filter(text -> !text.isEmpty()).toList();
    }
    return IntStream.range(0, typed.size() / 2)
        .mapToObj(row -> List.of(typed.get(2 * row).strip(), typed.get(2 * row + 1).strip()))
        .filter(entry -> !entry.equals(List.of("", "")))
        .flatMap(List::stream)
        .toList();
  }

  private @Nullable Object read(
      List<String> typed, Pointer pointer, YamlMap draft, Consumer<String> refusals) {
    if (typed.isEmpty()) {
      return null;
    }
    String text = typed.get(0);
    return switch (this) {
      case TEXT ->
          Set.of("separator", "delimiter").contains(pointer.name())
              ? text
              : text.isBlank() ? null : text.strip();
      case LIST -> typed;
      case CODES -> typed.stream().filter(code -> !code.equals(NONE)).toList();
      case MAP -> mapping(typed, pointer.mapping(draft), refusals);
      case ROWS -> YamlTrees.readList(text).<Object>map(rows -> rows).orElse(text);
    };
  }

  /** An entry whose name is taken keeps the name that it had. */
  private static YamlMap mapping(List<String> typed, YamlMap before, Consumer<String> refusals) {
    YamlMap mapping = YamlMap.empty();
    for (int name = 0; name < typed.size(); name += 2) {
      String value = typed.get(name + 1);
      Object rival = mapping.entries().putIfAbsent(typed.get(name), value);
      if (rival != null) {
        refusals.accept(
            "`%s` cannot stand for both `%s` and `%s`. Give one of them another name."
                .formatted(typed.get(name), rival, value));
        before.names().stream()
            .filter(old -> before.text(old).equals(value))
            .forEach(old -> mapping.entries().putIfAbsent(old, value));
      }
    }
    return mapping;
  }
}
