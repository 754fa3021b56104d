package dev.composite.config.value;

import java.util.Set;

/** Tells apart fields that would have the same name. */
public final class UniqueNames {
  private UniqueNames() {}

  /** The name itself if it is free, else the first free one of name_2, name_3 and so on. */
  public static String claim(String name, Set<String> taken) {
    String candidate = name;
    for (int number = 2; !taken.add(candidate); number++) {
      candidate = name + "_" + number;
    }
    return candidate;
  }
}
