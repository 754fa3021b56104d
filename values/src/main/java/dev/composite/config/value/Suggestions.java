package dev.composite.config.value;

import static java.util.stream.Collectors.joining;

import java.util.Collection;
import java.util.Comparator;
import java.util.Optional;
import java.util.function.ToIntFunction;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Finds the name that a misspelt one was probably meant to be. */
public final class Suggestions {
  private static final int NAMES_LISTED = 12;

  private Suggestions() {}

  /** A sentence that offers the nearest name or, if none is near, lists the choices. */
  public static String choose(String written, Collection<String> names) {
    return nearest(written, names)
        .map(name -> "Did you mean `" + name + "`?")
        .orElseGet(() -> list(names));
  }

  private static String list(Collection<String> names) {
    if (names.isEmpty()) {
      return "There is none to choose from.";
    }
    String listed = names.stream().limit(NAMES_LISTED).map(Texts::excerpt).collect(joining(", "));
    return "Choose from: " + listed + (names.size() > NAMES_LISTED ? ", …" : ".");
  }

  public static Optional<String> nearest(String written, Collection<String> names) {
    String folded = Texts.fold(Texts.excerpt(written));
    LevenshteinDistance distance = new LevenshteinDistance(Math.min(3, (folded.length() + 2) / 3));
    ToIntFunction<String> edits = name -> distance.apply(folded, Texts.fold(name));
    return names.stream()
        .filter(name -> edits.applyAsInt(name) >= 0 && edits.applyAsInt(name) < folded.length())
        .min(Comparator.comparingInt(edits));
  }
}
