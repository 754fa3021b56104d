package dev.composite.config.definition;

/** Reports problems with the properties at one place. A message gives the cause and the mend. */
public record Checks(Place place, Problems problems) {
  public Checks at(String property) {
    return new Checks(place.at(property), problems);
  }

  public Checks at(int index) {
    return new Checks(place.at(index), problems);
  }

  /** A problem with the place as a whole. */
  public void report(ProblemCode code, String message) {
    problems.add(place, code, message);
  }

  public void report(String property, ProblemCode code, String message) {
    at(property).report(code, message);
  }

  public void invalid(String message) {
    report(ProblemCode.INVALID_VALUE, message);
  }

  public void invalid(String property, String message) {
    at(property).invalid(message);
  }

  public void missing(String property, String message) {
    report(property, ProblemCode.MISSING_PROPERTY, message);
  }

  /** Warns that a property does nothing to something, such as "a whole read". */
  public void noEffect(String property, String subject) {
    String message = "`%s` does nothing to %s. Remove it.".formatted(property, subject);
    report(property, ProblemCode.NO_EFFECT, message);
  }
}
