package dev.composite.config.value;

import java.text.Normalizer;
import java.util.Map;

/** Makes ids and aliases of the names that people give. */
public final class Slugs {
  /** Letters that have no accent to take off. */
  private static final Map<String, String> SPELT_OUT =
      Map.of(
          "ß", "ss", "æ", "ae", "œ", "oe", "ø", "o", "đ", "d", "ð", "d", "ł", "l", "þ", "th", "ı",
          "i");

  private static final int MOST_CHARACTERS = 60;

  private Slugs() {}

  /** In kebab-case; nothing if the name has no Latin letter or digit. */
  public static String of(String name) {
    String plain =
        Normalizer.normalize(Texts.fold(Texts.excerpt(name, MOST_CHARACTERS)), Normalizer.Form.NFKD)
            .replaceAll("\\p{M}", "");
    for (Map.Entry<String, String> letter : SPELT_OUT.entrySet()) {
      plain = plain.replace(letter.getKey(), letter.getValue());
    }
    return plain.replaceAll("[^a-z0-9]+", "-").replaceAll("^-|-$", "");
  }

  /** An alias for a file or a table: its name without folders and extensions. */
  public static String alias(String location, boolean isFile) {
    String name =
        isFile
            ? location.replaceFirst("(?s).*[/\\\\]", "").replaceFirst("(?s)(?<=.)\\..*", "")
            : location.replaceFirst("(?s).*\\.", "");
    String alias = of(name).replace('-', '_');
    return alias.matches("[a-z].*") ? alias : "source" + (alias.isEmpty() ? "" : "_" + alias);
  }
}
