package dev.composite.config.definition;

import java.util.Objects;
import java.util.stream.Stream;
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

  /** This place, and then each that is around it. */
  Stream<Place> outwards() {
    return Stream.iterate(this, Objects::nonNull, Place::parent);
  }

  boolean isWithin(Place outer) {
    return outwards().anyMatch(outer::equals);
  }
}
