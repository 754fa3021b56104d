package dev.composite.host.edit;

import static java.util.Objects.requireNonNullElseGet;
import static java.util.stream.Collectors.joining;

import dev.composite.config.definition.Place;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A place in a draft, such as {@code /sources/1/key}. A step of digits is a position in a list. */
public record Pointer(List<String> steps) {
  public static final Pointer ROOT = new Pointer(List.of());

  /** No property lies deeper. */
  private static final int MOST_STEPS = 6;

  public static Pointer of(String written) {
    return new Pointer(Stream.of(written.split("/", -1)).skip(1).limit(MOST_STEPS).toList());
  }

  public Pointer at(Object step) {
    return new Pointer(Stream.concat(steps.stream(), Stream.of(step.toString())).toList());
  }

  public Pointer parent() {
    return new Pointer(steps.subList(0, Math.max(0, steps.size() - 1)));
  }

  public String name() {
    return steps.isEmpty() ? "" : steps.get(steps.size() - 1);
  }

  /** Its position in its list; past the end of any list if it is in none. */
  public int position() {
    return isPosition(name()) ? Integer.parseInt(name()) : Integer.MAX_VALUE;
  }

  /** Without its positions, as in {@code sources/key}. */
  public String property() {
    return steps.stream().filter(step -> !isPosition(step)).collect(joining("/"));
  }

  /** For an element of a page. */
  public String id() {
    return String.join("-", steps);
  }

  public Place place() {
    Place place = Place.ROOT;
    for (String step : steps) {
      place = isPosition(step) ? place.at(Integer.parseInt(step)) : place.at(step);
    }
    return place;
  }

  /** Null if the draft has nothing there. */
  public @Nullable Object in(YamlMap draft) {
    if (steps.isEmpty()) {
      return draft;
    }
    if (!isPosition(name())) {
      return parent().mapping(draft).entries().get(name());
    }
    List<Object> items = parent().items(draft);
    return position() < items.size() ? items.get(position()) : null;
  }

  public String text(YamlMap draft) {
    return in(draft) instanceof String text ? text : "";
  }

  public YamlMap mapping(YamlMap draft) {
    return in(draft) instanceof YamlMap mapping ? mapping : YamlMap.empty();
  }

  /** A copy. The word {@code all} is no list of columns. */
  public List<Object> items(YamlMap draft) {
    return toString().equals("/columns") && in(draft) instanceof String
        ? new ArrayList<>()
        : YamlMap.itemsOf(in(draft));
  }

  public List<String> texts(YamlMap draft) {
    return items(draft).stream().filter(String.class::isInstance).map(String.class::cast).toList();
  }

  /**
   * Makes the mappings on the way. Null removes the entry, and the mappings that this leaves empty.
   */
  public void put(YamlMap draft, @Nullable Object value) {
    if (isPosition(name())) {
      List<Object> items = parent().items(draft);
      if (position() < items.size()) {
        items.set(position(), requireNonNullElseGet(value, YamlMap::empty));
      } else if (value != null) {
        items.add(value);
      }
      parent().put(draft, items.isEmpty() ? null : items);
    } else if (!steps.isEmpty()) {
      YamlMap holder = parent().mapping(draft);
      holder.entries().compute(name(), (name, earlier) -> value);
      // An empty `union` still says that the sources are stacked.
      boolean isSpent = holder.names().isEmpty() && !parent().toString().equals("/union");
      parent().put(draft, isSpent ? null : holder);
    }
  }

  @Override
  public String toString() {
    return steps.stream().map(step -> "/" + step).collect(joining());
  }

  private static boolean isPosition(String step) {
    return step.matches("\\d{1,6}");
  }
}
