package dev.composite.cli.output;

import dev.composite.config.value.Texts;
import dev.composite.host.reply.VerifyReply;
import dev.composite.job.deliver.Difference;
import dev.composite.job.deliver.TargetReport;
import dev.composite.job.deliver.TargetReport.DifferenceCounts;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** What {@code composite verify} prints. */
public final class VerifyText {
  private VerifyText() {}

  public static List<String> lines(VerifyReply reply) {
    List<String> lines = new ArrayList<>();
    for (TargetReport report : reply.targets()) {

      lines.add(
          "%s: `%s` %s %s"
              .formatted(reply.id(), report.target(), outcome(report), report.message())
              .strip());
      DifferenceCounts counts = report.counts();
      counts.samples().forEach(sample -> lines.add("  " + describe(sample)));
      addNotCompared(lines, counts.onTheirWay(), "that the job is still delivering");
      addNotCompared(lines, counts.refused(), "listed as NOT_DELIVERED");
    }
    return lines.isEmpty() ? List.of(reply.id() + " has no target.") : lines;
  }

  private static void addNotCompared(List<String> lines, long rows, String which) {
    if (rows > 0) {
      lines.add("  Not compared: %s %s.".formatted(Texts.count(rows, "row"), which));
    }
  }

  private static String outcome(TargetReport report) {
    DifferenceCounts rows = report.counts();

    String counts =
        "%s missing, %s extra, %s changed."
            .formatted(Texts.count(rows.missing(), "row"), rows.extra(), rows.changed());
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
}
