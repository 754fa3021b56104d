package dev.composite.config.definition;

/** Reports problems with the properties at one place. A message gives the cause and the mend. */
public record Checks(Place place, Problems problems) {
  public void invalid(String property, String message) {
    problems.invalid(place.at(property), message);
  }

  public void missing(String property, String message) {
    problems.missing(place.at(property), message);
  }

  /** Warns that a property does nothing to something, such as "a whole read". */
  public void noEffect(String property, String subject) {
    String message = "`%s` does nothing to %s. Remove it.".formatted(property, subject);
    problems.add(place.at(property), ProblemCode.NO_EFFECT, message);
  }
}
