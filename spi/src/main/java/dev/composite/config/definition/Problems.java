package dev.composite.config.definition;

import dev.composite.config.value.Texts;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Collects every problem of one file, and knows on which line each place of that file is. */
public final class Problems {
  private static final Pattern VARIABLE = Pattern.compile("\\$\\{[A-Za-z_]\\w*(:-[^}]*)?}");

  private final Path file;
  private final boolean holdsSecrets;
  private final Map<Place, Integer> lines = new HashMap<>();
  private final Set<Place> malformed = new HashSet<>();
  private final Map<Problem, Place> found = new LinkedHashMap<>();

  public Problems(Path file) {
    this(file, false);
  }

  private Problems(Path file, boolean holdsSecrets) {
    this.file = file;
    this.holdsSecrets = holdsSecrets;
  }

  /** For a file in which a slip of the keyboard can turn a secret into a name or an alias. */
  public static Problems ofFileWithSecrets(Path file) {
    return new Problems(file, true);
  }

  /** Adds a problem, unless it only follows from a malformed value that was already reported. */
  public void add(Place place, ProblemCode code, String message) {
    if (place.outwards().noneMatch(malformed::contains)) {
      found.put(new Problem(file, line(place), code, message), place);
    }
  }

  void add(int line, ProblemCode code, String message) {
    found.putIfAbsent(new Problem(file, line, code, message), Place.ROOT);
  }

  /** The line of a place or, if the file does not have it, of the nearest place around it. */
  private int line(Place place) {
    return place.outwards().filter(lines::containsKey).findFirst().map(lines::get).orElse(1);
  }

  public boolean hasErrors() {
    return found.keySet().stream().anyMatch(Problem::isError);
  }

  public List<Problem> inLineOrder() {
    return found.keySet().stream().sorted(Comparator.comparingInt(Problem::line)).toList();
  }

  /** Those at a place, or within it. */
  public List<Problem> under(Place place) {
    return inLineOrder().stream()
        .filter(problem -> found.getOrDefault(problem, Place.ROOT).isWithin(place))
        .toList();
  }

  /** Text from the file as a message may show it. */
  String shown(String text) {
    return holdsSecrets ? "(not shown)" : text;
  }

  /**
   * Only the file with the secrets has its variables filled in. Elsewhere one is taken as written.
   */
  void warnOfVariable(Place place, String text) {
    Matcher variable = VARIABLE.matcher(text);
    if (!holdsSecrets
        && variable.find()
        && !place.isWithin(Place.of("tests"))
        && !place.step().endsWith("description")) {
      add(
          place,
          ProblemCode.NO_EFFECT,
          "`%s` is taken as it is written, since variables are filled in only in connections.yaml. Write the value itself, or move it to a connection."
              .formatted(Texts.excerpt(variable.group())));
    }
  }

  void locate(Place place, int line) {
    lines.putIfAbsent(place, line);
  }

  void addMalformed(Place place, String message) {
    add(place, ProblemCode.INVALID_VALUE, message);
    malformed.add(place);
  }
}
