package dev.composite.cli.output;

import static java.util.stream.Collectors.joining;

import dev.composite.config.gate.Breach;
import dev.composite.config.plan.Plan;
import dev.composite.config.value.Texts;
import dev.composite.config.value.Value;
import dev.composite.store.BreachSentences;
import dev.composite.store.Preview;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** A preview for people. */
public final class PreviewText {
  private PreviewText() {}

  public static List<String> lines(Plan plan, Preview preview) {
    List<String> lines = new ArrayList<>();
    if (preview.hasFailed()) {
      lines.add(plan.id() + ": a build would fail. This is a preview, and nothing has changed.");
      lines.addAll(ActivityText.entries(preview.activity()));
      return lines;
    }
    long rows = preview.activity().rows();
    lines.add(
        plan.id()
            + ": a build would make "
            + Texts.count(rows, "row")
            + " ("
            + ActivityText.describe(preview.changes())
            + "). This is a preview, and nothing has changed.");
    lines.add("");
    lines.addAll(RowTable.firstLines(preview.columns(), preview.firstRows(), rows));
    if (plan.thresholds().joins()) {
      Stream<String> ratio =
          Stream.of("Fan-out ratio: " + BreachSentences.figure(preview.fanoutRatio()));
      Sections.add(
          lines,
          "Join",
          Stream.concat(
              ratio,
              preview.unmatched().entrySet().stream()
                  .map(source -> unmatched(source.getKey(), source.getValue(), preview))));
    }
    Sections.add(lines, "Totals", preview.totals().stream().map(PreviewText::describe));
    if (preview.changes().inserted() < rows || preview.changes().removed() > 0) {
      Sections.add(
          lines, "Sample changes", preview.samples().stream().flatMap(ReviewText::describe));
    }
    Breach breach = preview.breach();
    if (breach != null) {
      lines.addAll(List.of("", "A build would be held for review."));
      ReviewText.addCause(lines, breach);
    }
    lines.addAll(ActivityText.entries(preview.activity()));
    return lines;
  }

  private static String unmatched(String source, long keys, Preview preview) {
    return "`"
        + source
        + "` lacks "
        + Texts.count(keys, "key")
        + preview.nearMisses().stream()
            .filter(miss -> miss.source().equals(source))
            .map(
                miss ->
                    String.format(
                        Locale.ROOT,
                        "; `coerce: %s` would match %,d",
                        miss.coercion().name().toLowerCase(Locale.ROOT),
                        miss.keys()))
            .collect(joining());
  }

  private static String describe(Preview.Total total) {
    BigDecimal before = total.before();
    return total.column()
        + ": "
        + (before == null ? "(not published)" : Value.of(before).text())
        + " → "
        + Value.of(total.after()).text();
  }
}
