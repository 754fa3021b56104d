package dev.composite.console.http;

/** One thing that a route of the API accepts. */
public record Input(String name, Kind kind, String meaning) {
  public enum Kind {
    PARAMETER,
    REPEATED_PARAMETER,
    /** Of the JSON body. */
    PROPERTY,
    /** The whole body, which has no name. */
    FILE
  }
}
