package dev.composite.cli.output;

import dev.composite.config.value.Texts;
import dev.composite.host.reply.VerifyReply;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** What {@code composite verify} prints. */
public final class VerifyText {
  private VerifyText() {}

  public static List<String> lines(VerifyReply reply) {
    List<String> lines = new ArrayList<>();
    for (VerifyReply.Verified report : reply.targets()) {

      lines.add(
          "%s: `%s` %s %s"
              .formatted(reply.id(), report.target(), outcome(report), report.message())
              .strip());
      report.samples().forEach(sample -> lines.add("  " + describe(sample)));
      if (report.onTheirWay() > 0) {
        lines.add(
            "  Not compared: "
                + Texts.count(report.onTheirWay(), "row")
                + " that the job is still delivering.");
      }
      if (report.refused() > 0) {
        lines.add(
            "  Not compared: "
                + Texts.count(report.refused(), "row")
                + " listed as NOT_DELIVERED.");
      }
    }
    return lines.isEmpty() ? List.of(reply.id() + " has no target.") : lines;
  }

  private static String outcome(VerifyReply.Verified report) {

    String counts =
        "%s missing, %s extra, %s changed."
            .formatted(Texts.count(report.missing(), "row"), report.extra(), report.changed());
    return switch (report.state()) {
      case EQUAL -> "equals the table.";
      case DIFFERS -> "DIFFERS: " + counts;
      case MENDED -> "is mended. It had " + counts;
      case UNREADABLE -> "cannot be read back. With --mend it is sent everything again.";
      case SENT_AGAIN -> "cannot be read back, and was sent everything again.";
      case FAILED -> "FAILS.";
    };
  }

  private static String describe(VerifyReply.Mismatch sample) {
    String columns = sample.columns().isEmpty() ? "" : " in " + String.join(", ", sample.columns());
    return "%s: %s%s"
        .formatted(
            Texts.excerpt(sample.key()), sample.kind().name().toLowerCase(Locale.ROOT), columns);
  }
}
