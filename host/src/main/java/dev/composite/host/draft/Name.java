package dev.composite.host.draft;

import dev.composite.config.value.Texts;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The words of a field's or a source's name, in the singular, however they were cased or joined.
 */
record Name(List<String> words) {
  private static final Pattern BETWEEN_WORDS =
      Pattern.compile("[^\\p{L}\\p{N}]+|(?<=\\p{Ll})(?=\\p{Lu})");
  private static final Set<String> IDENTIFYING =
      Set.of("id", "key", "code", "no", "nr", "number", "num", "ref", "sku", "uuid", "guid");
  private static final int SHORTEST_STEM = 4;

  static Name of(String written) {
    Stream<String> words = BETWEEN_WORDS.splitAsStream(written).filter(word -> !word.isEmpty());
    return new Name(words.map(Name::singular).toList());
  }

  private static String singular(String word) {
    return Texts.fold(word).replaceFirst("ies$", "y").replaceFirst("(?<=.[^s])s$", "");
  }

  /** As in {@code customerID}. */
  boolean identifies() {
    return !words.isEmpty() && IDENTIFYING.contains(words.get(words.size() - 1));
  }

  /** As in {@code id}, which does not say of what. */
  boolean isGeneric() {
    return subject().isEmpty();
  }

  /** What it is about: the {@code customer} of {@code customer_id}. */
  List<String> subject() {
    return identifies() ? words.subList(0, words.size() - 1) : words;
  }

  /** As {@code order_id} is about {@code raw_orders}. */
  boolean isAbout(Name source) {
    return !isGeneric() && source.words.contains(subject().get(subject().size() - 1));
  }

  /** Two that are generic may be about anything. */
  boolean isSameAs(Name other) {
    return !isGeneric() && String.join("", words).equals(String.join("", other.words));
  }

  /** As {@code shipVia} is like {@code shippers}. */
  boolean isLike(Name other) {
    return subject().stream()
        .anyMatch(word -> other.subject().stream().anyMatch(theirs -> shareAStem(word, theirs)));
  }

  private static boolean shareAStem(String word, String other) {
    return Math.min(word.length(), other.length()) >= SHORTEST_STEM
        && (word.startsWith(other) || other.startsWith(word));
  }
}
