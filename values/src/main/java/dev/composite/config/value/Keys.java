package dev.composite.config.value;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.security.MessageDigest;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import java.util.NavigableMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.function.Failable;

/** Keys are JSON arrays, as text. Their bytes and their hashes are frozen formats. */
public final class Keys {
  private static final int PUBLISHED_BYTES = 200;
  private static final int CONTENT_HASH_DIGITS = 32;

  private Keys() {}

  public static String of(List<Value> parts) {
    return ValueJson.array(parts);
  }

  /** The key as it is stored and shown to apps: itself or, past 200 bytes, its SHA-256. */
  public static String published(String key) {
    boolean fits =
        key.length() <= PUBLISHED_BYTES / 3 || key.getBytes(UTF_8).length <= PUBLISHED_BYTES;
    return fits ? key : sha256(key);
  }

  /** Whether text has the form of a {@link #published} key. */
  public static boolean isPublished(String text) {
    return text.matches("(?s)\\[.*]|[0-9a-f]{64}");
  }

  /** A key as people write it: its parts without brackets or quotes. */
  public static String label(String key) {
    return label(ValueJson.parseArray(key));
  }

  public static String label(List<Value> parts) {
    return parts.size() == 1
        ? labelOf(parts.get(0))
        : parts.stream().map(Keys::labelOf).collect(joining(", "));
  }

  private static String labelOf(Value part) {
    return part.isEmpty() ? "(empty)" : Texts.excerpt(part.text(), PUBLISHED_BYTES);
  }

  /** Identifies a row by what it holds. The order of its fields and its empty ones do not count. */
  public static String contentHash(NavigableMap<String, Value> fields) {
    return sha256(ValueJson.object(fields)).substring(0, CONTENT_HASH_DIGITS);
  }

  public static String sha256(String text) {
    return HexFormat.of().formatHex(newSha256().digest(text.getBytes(UTF_8)));
  }

  public static MessageDigest newSha256() {
    return Failable.get(() -> MessageDigest.getInstance("SHA-256"));
  }

  /** The label of a {@link #published} key, which may be a hash. */
  public static String labelOfPublished(String key) {
    return key.startsWith("[") ? label(key) : key;
  }

  /** A key's label, with each part spelt as in the row's own cell, if it has one. */
  public static String spelt(String label, Collection<String> cells) {
    String spelt = label;
    for (String cell : cells) {
      String folded = Texts.fold(cell);
      if (!folded.isEmpty() && spelt.contains(folded)) {
        spelt =
            spelt.replaceAll(
                "(?<=^|, )" + Pattern.quote(folded) + "(?=$|, )",
                Matcher.quoteReplacement(Texts.trim(cell)));
      }
    }
    return spelt;
  }
}
