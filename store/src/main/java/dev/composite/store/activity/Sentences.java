package dev.composite.store.activity;

import static java.util.stream.Collectors.joining;

import dev.composite.config.table.Finding;
import dev.composite.config.value.Texts;
import dev.composite.spi.WholeTableTarget;
import java.util.Set;

/** Says in a sentence what an activity entry means for its table. */
final class Sentences {
  private Sentences() {}

  static String explain(Activity.Entry entry) {
    String source = "`" + entry.topic().source() + "`";
    String column = "`" + entry.topic().column() + "`";
    String keys = Texts.count(entry.count(), "key");
    String rows = Texts.count(entry.count(), "row");
    return switch (entry.topic().code()) {
      case UNMATCHED_KEYS -> JoinSentences.unmatchedKeys(entry);
      case EMPTY_KEYS ->
          "%s has %s with an empty match key, which matches nothing.%s"
              .formatted(source, rows, JoinSentences.ofRowsWithoutKey(entry));
      case DUPLICATE_KEYS ->
          source + " has " + keys + " on more than one row. The later row stands.";
      case MISSING_FIELD -> missingField(entry);
      case EXPRESSION_ERROR -> expressionError(entry.topic(), rows);
      case CHECK_FAILED ->
          "The check %s does not hold for %s. Such a row is published all the same, unless a review holds it."
              .formatted(column, rows);
      case INVALID_KEY ->
          ("%s has %s with a match key that is not a number, and so matches nothing.%s Mend the"
                  + " value, or match with `coerce: string`.")
              .formatted(source, rows, JoinSentences.ofRowsWithoutKey(entry));
      case KEY_NOT_UNIQUE ->
          entry.matchSides().isEmpty()
              ? "A crosswalk has several different `to`s for %s. Such a key is matched as it is written, until only one is left."
                  .formatted(keys)
              : ("%s should be unique, but has several rows for %s. Each of them is joined, which"
                      + " repeats the other sources' rows.")
                  .formatted(source, keys);
      case BAD_RECORD ->
          "%s has %s that cannot be read. Such a record is left out until it is mended."
              .formatted(source, Texts.count(entry.count(), "record"));
      case SOURCE_UNREADABLE ->
          "%s cannot be read, so the table keeps what it had. %s"
              .formatted(source, entry.samples().get(0).detail());
      case SCHEMA_MISMATCH ->
          "The sources of this strict union have different fields, so nothing is published: "
              + mismatches(entry)
              + ". Mend the files, use `rename`, or set `schema: permissive`.";
      case SEVERAL_CURRENCIES ->
          "The sources of this union have amounts in different currencies, so nothing is published:"
              + " "
              + mismatches(entry)
              + ". If they are kept apart or converted, set the sources' `currencies` to `mixed`.";
      case JOIN_FANOUT_EXCEEDED ->
          ("The join would multiply more rows than `gate.fanoutRowCap` allows, so nothing is"
                  + " published: %s. Mend the keys, match on more fields, or raise the cap.")
              .formatted(entry.samples().get(0).detail());
      case NOT_DELIVERED -> notDelivered(entry, source);
      case TARGET_UNREACHABLE ->
          "%s cannot be written, and is brought level once it can. %s"
              .formatted(source, entry.samples().get(0).detail());
      case JOB_FAILING ->
          "Its job has failed and not caught up since, so the table keeps what it had. "
              + entry.samples().get(0).detail();
      case RECORDS_LOST ->
          ("%s may have missed changes, so the table may have rows that are stale or should be"
                  + " gone. %s")
              .formatted(source, entry.samples().get(0).detail());
      case LOG_UNBOUNDED -> source + " is followed on a server that does not bound its slots.";
      case FUTURE_UPDATED_AT ->
          ("%s has %s whose `updatedAt` is in the future. Such a row counts, and is read again at"
                  + " every poll until its time has come.")
              .formatted(source, rows);
      case CHANGED_SINCE_CLOSE ->
          "The table differs from the close %s in %s. Put the sources back, or reopen it."
              .formatted(column, rows);
      case STALE_COLUMN ->
          ("%s has a column %s that this composite used to write and no longer does, so its values"
                  + " are frozen. Drop that column, or write it again through `map`.")
              .formatted(source, column);
    };
  }

  private static String notDelivered(Activity.Entry entry, String target) {
    if (entry.samples().stream().anyMatch(item -> item.subject().equals(Finding.THE_NEXT_NOTICE))) {
      return target + " does not take its notices, which wait and are tried again.";
    }
    return entry.samples().stream()
        .filter(item -> item.subject().equals(WholeTableTarget.THE_IMPORT))
        .findFirst()
        .map(
            item ->
                "%s has not taken all of the table, which is sent again after a pause: %s."
                    .formatted(target, item.detail()))
        .orElse(
            "%s refuses %s, which it lacks or has in an older form. Mend each value at its source, or change the column or the rule of the target that its reason names. They are tried again."
                .formatted(target, Texts.count(entry.count(), "row")));
  }

  /** The entry lists the field itself or, where only some files lack it, those files. */
  private static String missingField(Activity.Entry entry) {
    Activity.Topic topic = entry.topic();
    Activity.Item first = entry.samples().get(0);
    String lack = "`" + topic.source() + "` has no field `" + topic.column() + "`";
    if (first.subject().equals(topic.column())) {
      return (lack + ", so that field is empty in its rows. " + first.detail()).strip();
    }
    return lack
        + " in "
        + first.subject()
        + (entry.count() > 1 ? " and " + Texts.count(entry.count() - 1, "other") : "")
        + ", so that field is empty in the rows from there. "
        + first.detail();
  }

  private static String expressionError(Activity.Topic topic, String rows) {
    if (topic.source().isEmpty() && Set.of("where", "having").contains(topic.column())) {
      return "`%s` cannot be computed for %s. What it cannot judge is left out."
          .formatted(topic.column(), rows);
    }
    if (topic.source().isEmpty()) {
      return ("`%s` cannot be computed for %s. That cell is empty, and the rest of the row is"
              + " published.")
          .formatted(topic.column(), rows);
    }
    String outcome =
        topic.column().equals("where") ? "Such a row is left out." : "That field is empty there.";
    return "`%s` of `%s` cannot be computed for %s. %s"
        .formatted(topic.column(), topic.source(), rows, outcome);
  }

  private static String mismatches(Activity.Entry entry) {
    long more = entry.count() - entry.samples().size();
    return entry.samples().stream().map(Activity.Item::detail).collect(joining(", "))
        + (more > 0 ? " and " + more + " more" : "");
  }
}
