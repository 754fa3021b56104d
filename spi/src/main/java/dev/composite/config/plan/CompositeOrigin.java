package dev.composite.config.plan;

/** The published rows of another composite, in the same store and tenant. */
public record CompositeOrigin(String id, Reading reading) implements Origin {
  @Override
  public String location() {
    return id;
  }

  @Override
  public boolean identifiesRows() {
    return true;
  }
}
