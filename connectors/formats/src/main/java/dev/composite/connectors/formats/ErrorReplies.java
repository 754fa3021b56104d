package dev.composite.connectors.formats;

import dev.composite.config.value.Texts;
import dev.composite.spi.ConnectorException;
import dev.composite.spi.RawRecord;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Tells a service's error reply, saved in place of an export, from a file of one record. */
final class ErrorReplies {
  private static final Pattern OF_FAILURE =
      Pattern.compile("(?i)(errors?|fault|exception)([._]?(code|message|description)|\\..*)?");
  private static final Pattern OF_A_REPLY =
      Pattern.compile(
          "(?i)message|msg|details?|reason|title|type|instance|path|timestamp|code|ok|success|data"
              + "|status_?(code|text)?|(request|trace)_?id|documentation_url");
  private static final Pattern FAILED = Pattern.compile("(?i)error|fail(ed|ure)?|[45]\\d\\d");
  private static final Pattern WORDED =
      Pattern.compile("(?i)status|code|message|msg|detail|reason");
  private static final Pattern REFUSAL =
      Pattern.compile(
          "(?i)unauthori[sz]ed|unauthenticated|forbidden|denied|rate.?limit(ed|.*(exceeded|reached))|too"
              + " many requests|server error|unavailable|timed.?out|bad"
              + " credentials|(invalid|expired|missing).*(token|key)");
  private static final Set<String> NO_ERROR = Set.of("", "null", "false", "0", "[]");

  private ErrorReplies() {}

  /**
   * Refuses a file's only record if it has none of the fields in use, or if it tells of a failure
   * and of nothing else. In an array, or as a Debezium event, only the second counts.
   */
  static void refuse(RawRecord only, InputFile file, boolean inArray) {
    List<String> names = only.fields().names();
    long used = file.expectedAmong(names.stream());
    int expected = file.reading().expectedFields().size();
    if (only.problem() != null || (used > 0 && used == expected)) {
      return;
    }
    Predicate<String> saysItFailed =
        name ->
            tellsOfFailure(name, only.value(name).text())
                || (used == 0 && isRefusal(name, only.value(name).text(), names));
    if (names.stream().allMatch(OF_FAILURE.asMatchPredicate().or(OF_A_REPLY.asMatchPredicate()))
        && names.stream().anyMatch(saysItFailed)) {
      throw unreadable(file);
    }
    if (used == 0 && expected > 0 && !inArray && !file.reading().debezium()) {
      throw file.refusal(
          "is one object with none of the fields that the definition reads, as an error"
              + " reply is. Export it again or, if its records are in an array, set `records`.");
    }
  }

  /** For a field beside the records. */
  static boolean valueTellsOfFailure(String name, String value) {
    return tellsOfFailure(name, value) || isRefusal(name, value, List.of());
  }

  static boolean isNamedForFailure(String name) {
    return OF_FAILURE.matcher(name).matches();
  }

  static ConnectorException unreadable(InputFile file) {
    return file.refusal(
        "is an error reply, and has no records. Look at what it says, and export it again.");
  }

  /** By its wording. A record with a time is taken for a line of a log. */
  private static boolean isRefusal(String name, String value, List<String> names) {
    return WORDED.matcher(name).matches()
        && REFUSAL.matcher(Texts.excerpt(value)).find()
        && names.stream().noneMatch("timestamp"::equalsIgnoreCase);
  }

  private static boolean tellsOfFailure(String name, String value) {
    return switch (Texts.fold(name).replace("_", "")) {
      case "ok", "success" -> value.equals("false");
      case "status", "statuscode", "code" -> FAILED.matcher(value).matches();
      default -> OF_FAILURE.matcher(name).matches() && !NO_ERROR.contains(value);
    };
  }
}
