package dev.composite.host.draft;

import dev.composite.config.value.Coercion;
import dev.composite.config.value.Texts;
import dev.composite.config.value.Times;
import dev.composite.config.value.Value;
import dev.composite.host.draft.Proposal.ProposedMatch;
import java.math.BigDecimal;
import java.time.ZoneOffset;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Finds the fields of one source that name rows of another. Small whole numbers overlap by chance,
 * so for those the names, or the range of the values, must agree too.
 */
record MatchFinder(Profile from, List<String> ownKey, Profile to, List<String> key) {
  private static final double LEAST_SHARE = 0.5;
  private static final double NEARLY_ALL = 0.9;
  private static final int LEAST_DISTINCT = 3;
  private static final long SMALL = 10_000;

  /** What speaks for a match beside its share, the strongest first. */
  enum Ground {
    DECLARED("it is a declared foreign key"),
    NAMES("the names agree"),
    VALUES("such values do not meet by chance"),
    RANGE("they span the same range");

    private final String words;

    Ground(String words) {
      this.words = words;
    }
  }

  record Found(ProposedMatch match, Ground ground, double share) {
    static final Comparator<Found> BEST_FIRST =
        Comparator.comparing(Found::ground)
            .thenComparing(Comparator.comparingDouble(Found::share).reversed());
  }

  Stream<Found> find() {
    Stream<Found> declared =
        from.declared.references().stream()
            .filter(reference -> reference.location().equalsIgnoreCase(to.location))
            .map(reference -> measure(reference.fields(), reference.referenced(), Ground.DECLARED));
    return Stream.of(declared, ofSeveralFields().stream(), ofOneField())
        .flatMap(Function.identity());
  }

  private Optional<Found> ofSeveralFields() {
    List<String> alike =
        key.stream()
            .flatMap(
                part ->
                    from.fields().stream()
                        .filter(field -> Name.of(field).isSameAs(Name.of(part)))
                        .limit(1))
            .toList();
    return key.size() > 1 && alike.size() == key.size()
        ? Optional.of(measure(alike, key, Ground.NAMES))
            .filter(found -> found.share() >= LEAST_SHARE)
        : Optional.empty();
  }

  /** A field that is unique, but not the key, needs a name that points to it. */
  private Stream<Found> ofOneField() {
    return to.fields().stream()
        .filter(
            referenced ->
                key.equals(List.of(referenced))
                    || (Name.of(referenced).identifies() && to.isUnique(List.of(referenced))))
        .flatMap(
            referenced ->
                from.fields().stream().flatMap(field -> judge(field, referenced).stream()));
  }

  private Optional<Found> judge(String field, String referenced) {
    Name name = Name.of(field);
    Name theirs = Name.of(referenced);
    boolean isKey = key.equals(List.of(referenced));
    boolean namesAgree = name.isSameAs(theirs) || (isKey && name.isAbout(Name.of(to.alias)));
    Ground ground;
    if (namesAgree) {
      ground = Ground.NAMES;
    } else if (!isKey || from.values(List.of(field), Coercion.NUMERIC).size() < LEAST_DISTINCT) {
      return Optional.empty();
    } else if (isDistinctive(field)) {
      ground = Ground.VALUES;
    } else if (mayPointTo(field, theirs) && spansTheRange(field, referenced)) {
      ground = Ground.RANGE;
    } else {
      return Optional.empty();
    }
    return Optional.of(measure(List.of(field), List.of(referenced), ground))
        .filter(found -> found.share() >= (ground == Ground.RANGE ? NEARLY_ALL : LEAST_SHARE));
  }

  /** Dates and small numbers are in many tables that have nothing to do with each other. */
  private boolean isDistinctive(String field) {
    return from.values(List.of(field), Coercion.NUMERIC).stream()
        .map(parts -> parts.get(0))
        .noneMatch(
            value ->
                value instanceof Value.Decimal decimal
                    ? decimal.number().abs().compareTo(BigDecimal.valueOf(SMALL)) < 0
                    : Times.read(value, ZoneOffset.UTC) != null);
  }

  private boolean mayPointTo(String field, Name theirs) {
    Name name = Name.of(field);
    return !ownKey.equals(List.of(field))
        && ((name.identifies() && !name.isGeneric() && theirs.isGeneric())
            || name.isLike(theirs)
            || name.isLike(Name.of(to.alias)));
  }

  private boolean spansTheRange(String field, String referenced) {
    return span(from, field) >= NEARLY_ALL * span(to, referenced) && span(to, referenced) > 0;
  }

  private static double span(Profile source, String field) {
    DoubleSummaryStatistics numbers = new DoubleSummaryStatistics();
    for (List<Value> parts : source.values(List.of(field), Coercion.NUMERIC)) {
      numbers.accept(
          parts.get(0) instanceof Value.Decimal one ? one.number().doubleValue() : Double.NaN);
    }
    return numbers.getMax() - numbers.getMin();
  }

  /** As numbers only if that matches more of the values. */
  private Found measure(List<String> fields, List<String> referenced, Ground ground) {
    boolean asNumbers =
        share(fields, referenced, Coercion.NUMERIC) > share(fields, referenced, Coercion.STRING)
            && from.values(fields, Coercion.NUMERIC).stream()
                .flatMap(List::stream)
                .allMatch(Value.Decimal.class::isInstance);
    Coercion coercion = asNumbers ? Coercion.NUMERIC : Coercion.STRING;
    double share = share(fields, referenced, coercion);
    String values = Texts.count(from.values(fields, coercion).size(), "value");
    String there = qualified(to, referenced) + (asNumbers ? " as numbers" : "");
    String evidence =
        "%s%% of the %s of %s are in %s, and %s."
            .formatted((int) (100 * share), values, qualified(from, fields), there, ground.words);
    return new Found(
        new ProposedMatch(from.alias, fields, to.alias, referenced, coercion, evidence),
        ground,
        share);
  }

  private double share(List<String> fields, List<String> referenced, Coercion coercion) {
    Set<List<Value>> own = from.values(fields, coercion);
    return (double) own.stream().filter(to.values(referenced, coercion)::contains).count()
        / Math.max(1, own.size());
  }

  private static String qualified(Profile source, List<String> fields) {
    return source.alias + "." + String.join(" with ", fields);
  }
}
