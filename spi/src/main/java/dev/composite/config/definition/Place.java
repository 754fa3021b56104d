package dev.composite.config.definition;

import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A place in a YAML document, such as {@code sources[1].key}. */
public record Place(@Nullable Place parent, String step) {
  public static final Place ROOT = new Place(null, "");

  public static Place of(String property) {
    return ROOT.at(property);
  }

  public Place at(String property) {
    return new Place(this, parent == null ? property : "." + property);
  }

  public Place at(int index) {
    return new Place(this, "[" + index + "]");
  }

  @Override
  public String toString() {
    return parent == null ? step : parent + step;
  }

  /** The places of a list's items. */
  public List<Place> items(int count) {
    return IntStream.range(0, count).mapToObj(this::at).toList();
  }

  boolean isWithin(Place outer) {
    return equals(outer) || (parent != null && parent.isWithin(outer));
  }
}
