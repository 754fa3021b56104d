package dev.composite.config.value;

import java.util.Set;

/**
 * What a definition needs a field's text to be. Only such fields are read in the forms that people
 * write.
 */
public enum Need {
  NUMBER,
  DATE,
  /**
   * Its values are ordered or compared, which text in another form would get wrong without failing.
   */
  ORDER;

  public static final Set<Need> NONE = Set.of();
  public static final Set<Need> A_NUMBER = Set.of(NUMBER);
  public static final Set<Need> A_DATE = Set.of(DATE);
  public static final Set<Need> EITHER = Set.of(NUMBER, DATE);
  public static final Set<Need> AN_ORDER = Set.of(ORDER);
}
