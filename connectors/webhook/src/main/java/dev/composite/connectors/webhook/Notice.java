package dev.composite.connectors.webhook;

import static java.util.Objects.requireNonNullElse;

import dev.composite.config.value.Json;
import dev.composite.config.value.Texts;
import dev.composite.store.activity.Activity;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/**
 * What a receiver is told. Programs rely on the names of its JSON.
 *
 * @param type such as {@code review.began}, {@code review.ended} or {@code recovered}
 */
record Notice(String type, String timestamp, Data data) {
  private static final int MOST_ERRORS = 10;
  private static final int MOST_SAMPLES = 3;
  private static final int LONGEST_SAMPLE = 300;

  enum Occasion {
    REVIEW,
    FAILED,
    ERRORS,
    RECOVERED
  }

  /** The link is nothing unless {@code COMPOSITE_URL} is set. */
  record Data(String composite, String message, String link, List<Listed> errors) {}

  /** An error, with its code and what it is listed under. */
  record Listed(Map<String, String> about, long count, List<String> samples) {
    static List<Listed> of(List<Activity.Entry> errors, boolean samples) {
      return errors.stream()
          .limit(MOST_ERRORS)
          .map(
              entry ->
                  new Listed(
                      entry.topic().properties(),
                      entry.count(),
                      entry.samples().stream()
                          .limit(samples ? MOST_SAMPLES : 0)
                          .map(item -> Texts.excerpt(item.line(), LONGEST_SAMPLE))
                          .toList()))
          .toList();
    }
  }

  static Notice of(String id, Troubles.Event event, List<Listed> errors) {
    String console = requireNonNullElse(System.getenv("COMPOSITE_URL"), "").replaceFirst("/+$", "");
    String link = console.isEmpty() ? "" : console + "/composites/" + id;
    return new Notice(
        event.type(),
        Instant.now().toString(),
        new Data(id, id + " " + event.message(), link, errors));
  }

  String body(WebhookOptions.Style style) {
    if (style == WebhookOptions.Style.JSON) {
      return Json.write(this);
    }
    StringBuilder text = new StringBuilder(data.message());
    for (Listed error : data.errors()) {
      text.append("\n")
          .append(String.join(" ", error.about().values()))
          .append(": ")
          .append(error.count());
      error.samples().forEach(sample -> text.append("\n    ").append(sample));
    }
    // These three would make links and mentions of people's text.
    String escaped =
        text.toString().replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
    return Json.write(
        Map.of("text", data.link().isEmpty() ? escaped : escaped + "\n<" + data.link() + ">"));
  }
}
