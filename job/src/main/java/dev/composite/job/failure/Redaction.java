package dev.composite.job.failure;

import static java.util.stream.Collectors.joining;

import dev.composite.config.connection.ConnectionException;
import dev.composite.config.connection.NamedConnection;
import dev.composite.config.value.Limits;
import dev.composite.config.value.Texts;
import dev.composite.spi.ConnectorException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Takes one connection's secrets out of what its connector says. */
public final class Redaction {
  private static final int SHORT_CHARACTERS = 4;

  /**
   * A shorter secret in a connector's own sentence is an ordinary word that happens to equal it.
   */
  private static final int TELLTALE_CHARACTERS = 8;

  private final Map<String, String> standIns = new HashMap<>();

  public Redaction(@Nullable NamedConnection connection) {
    try {
      standIns.putAll(connection == null ? Map.of() : connection.resolve().standIns());
    } catch (ConnectionException unresolved) {
      standIns.clear(); // The connector was given no secret either.
    }
  }

  /** The failure's message, as it may be shown and stored. */
  public String of(ConnectionException failure) {
    if (failure instanceof ConnectorException detailed && detailed.quote().isPresent()) {
      ConnectorException.Quote quote = detailed.quote().get();
      return hide(
          quote.before() + ": " + ofWords(quote.words()) + ". " + quote.after(),
          TELLTALE_CHARACTERS);
    }
    return hide(failure.reason(), TELLTALE_CHARACTERS);
  }

  /** A server's words on one line, without any secret. */
  public String ofWords(String words) {
    String line = hide(words, 1).replaceAll("\\s+", " ").strip().replaceFirst("\\.$", "");
    return Texts.excerpt(line, Limits.MESSAGE_CHARACTERS);
  }

  private String hide(String text, int shortest) {
    String secrets =
        standIns.keySet().stream()
            .filter(secret -> !secret.isBlank() && secret.length() >= shortest)
            .sorted(Comparator.comparingInt(String::length).reversed())
            .map(Redaction::asWord)
            .collect(joining("|"));
    return secrets.isEmpty()
        ? text
        : Pattern.compile(secrets)
            .matcher(text)
            .replaceAll(secret -> Matcher.quoteReplacement(standIns.get(secret.group())));
  }

  /** A short value, such as a user named a, is hidden only where it stands alone. */
  private static String asWord(String secret) {
    String quoted = Pattern.quote(secret);
    return secret.length() > SHORT_CHARACTERS
        ? quoted
        : "(?<![\\p{L}\\p{N}])" + quoted + "(?![\\p{L}\\p{N}])";
  }
}
