package dev.composite.cli.output;

import dev.composite.config.value.Texts;
import dev.composite.job.deliver.Difference;
import dev.composite.job.deliver.TargetReport;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** What {@code composite verify} prints. */
public final class VerifyText {
  private record Reply(String id, boolean ok, List<TargetReply> targets) {}

  private record TargetReply(
      String target,
      TargetReport.State state,
      long missing,
      long extra,
      long changed,
      long onTheirWay,
      long refused,
      List<Sample> samples,
      String message) {}

  private record Sample(String key, Difference.Kind kind, List<String> columns) {}

  private VerifyText() {}

  public static Object json(String id, boolean ok, List<TargetReport> reports) {
    return new Reply(id, ok, reports.stream().map(VerifyText::reply).toList());
  }

  public static List<String> lines(String id, List<TargetReport> reports) {
    List<String> lines = new ArrayList<>();
    for (TargetReport report : reports) {
      TargetReport.Tally tally = report.tally();
      lines.add(
          "%s: `%s` %s %s"
              .formatted(id, report.target(), outcome(report), report.message())
              .strip());
      tally.samples().forEach(sample -> lines.add("  " + describe(sample)));
      if (tally.onTheirWay() > 0) {
        lines.add(
            "  Not compared: "
                + Texts.count(tally.onTheirWay(), "row")
                + " that the job is still delivering.");
      }
      if (tally.refused() > 0) {
        lines.add(
            "  Not compared: " + Texts.count(tally.refused(), "row") + " listed as NOT_DELIVERED.");
      }
    }
    return reports.isEmpty() ? List.of(id + " has no target.") : lines;
  }

  private static String outcome(TargetReport report) {
    TargetReport.Tally tally = report.tally();
    String counts =
        "%s missing, %s extra, %s changed."
            .formatted(Texts.count(tally.missing(), "row"), tally.extra(), tally.changed());
    return switch (report.state()) {
      case EQUAL -> "equals the table.";
      case DIFFERS -> "DIFFERS: " + counts;
      case MENDED -> "is mended. It had " + counts;
      case UNREADABLE -> "cannot be read back. With --mend it is sent everything again.";
      case SENT_AGAIN -> "cannot be read back, and was sent everything again.";
      case FAILED -> "FAILS.";
    };
  }

  private static String describe(Difference sample) {
    String columns = sample.columns().isEmpty() ? "" : " in " + String.join(", ", sample.columns());
    return "%s: %s%s"
        .formatted(
            Texts.excerpt(sample.key()), sample.kind().name().toLowerCase(Locale.ROOT), columns);
  }

  private static TargetReply reply(TargetReport report) {
    TargetReport.Tally tally = report.tally();
    return new TargetReply(
        report.target(),
        report.state(),
        tally.missing(),
        tally.extra(),
        tally.changed(),
        tally.onTheirWay(),
        tally.refused(),
        tally.samples().stream()
            .map(one -> new Sample(one.key(), one.kind(), one.columns()))
            .toList(),
        report.message());
  }
}
