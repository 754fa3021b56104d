package dev.composite.config.plan;

import java.io.Serializable;

/**
 * The same for two plans exactly when one may resume from the other's state.
 *
 * @param withNotify as state format 6 and its store have it, where {@code notify} counted too
 */
public record Fingerprint(String current, String withNotify) implements Serializable {
  /** Whether state, or a store's table, with this fingerprint is of this plan. */
  public boolean matches(String stored) {
    return stored.equals(current) || stored.equals(withNotify);
  }

  @Override
  public String toString() {
    return current;
  }
}
