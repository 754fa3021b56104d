package dev.composite.console.http;

/** One thing that a route of the API accepts. */
public record Parameter(String name, ParameterType kind, String meaning) {
  public enum ParameterType {
    PARAMETER,
    REPEATED_PARAMETER,
    /** Of the JSON body. */
    PROPERTY,
    /** The whole body, which has no name. */
    FILE
  }
}
