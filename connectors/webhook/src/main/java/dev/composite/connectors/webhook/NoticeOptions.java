package dev.composite.connectors.webhook;

import static java.util.Objects.requireNonNullElse;

import dev.composite.config.connection.NamedConnection;
import dev.composite.config.plan.Plan;
import dev.composite.config.plan.Target;
import dev.composite.config.plan.TargetContext;
import dev.composite.config.plan.TargetOptions;
import dev.composite.config.table.TableLayout;
import dev.composite.job.deliver.AlarmTarget;
import dev.composite.job.deliver.ReconcilingTarget;
import dev.composite.job.deliver.SinkContext;
import dev.composite.job.deliver.TargetSink;
import dev.composite.store.activity.Activity;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** One entry of {@code notify}. */
record NoticeOptions(
    @Help("What to tell of. Each entry is one of review, failed, errors and recovered.")
        List<Notice.Occasion> when,
    @Help("In place of the connection's: json or slack.") WebhookOptions.@Nullable Style style,
    @Help("In place of the connection's: whether a notice may quote keys and values.")
        @Nullable Boolean samples)
    implements TargetOptions {
  private static final String NAME = "notices";

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public boolean isShared() {
    return true;
  }

  @Override
  public Target plan(TargetContext target) {
    if (when.isEmpty()) {
      target.checks().invalid("when", "Name what to tell of, as in `when: [review, failed]`.");
    }
    WebhookOptions usual = target.connection().definition().settings().as(WebhookOptions.class);
    return new Notices(
        target.connection(),
        when,
        requireNonNullElse(style, requireNonNullElse(usual.style(), WebhookOptions.Style.JSON)),
        requireNonNullElse(samples, requireNonNullElse(usual.samples(), false)),
        target.mapping());
  }

  record Notices(
      NamedConnection connection,
      List<Notice.Occasion> when,
      WebhookOptions.Style style,
      boolean samples,
      Mapping mapping)
      implements ReconcilingTarget, AlarmTarget {

    @Override
    public String name() {
      return NAME;
    }

    @Override
    public boolean carriesActivity() {
      return true;
    }

    @Override
    public TargetSink open(SinkContext context) {
      return new NoticeSink(this, context);
    }

    @Override
    public List<Runnable> alarms(String id, Activity before, Activity after) {
      Troubles.Seen seen = troubles(Troubles.atFirst(before), before).seen();
      return posts(id, troubles(seen, after)).stream()
          .<Runnable>map(post -> () -> new Receiver(connection).post(post))
          .toList();
    }

    /** A receiver is not told of its own outage. */
    Troubles troubles(Troubles.Seen seen, Activity activity) {
      return new Troubles(
          seen,
          activity.reviews(),
          activity.errors().stream()
              .filter(entry -> !entry.topic().source().equals(label()))
              .toList());
    }

    List<Post> posts(String id, Troubles troubles) {
      return troubles.events().stream()
          .filter(event -> when.contains(event.occasion()))
          .map(event -> Notice.of(id, event, Notice.Listed.of(troubles.errors(), samples)))
          .map(notice -> new Post("msg_" + UUID.randomUUID(), notice.body(style)))
          .toList();
    }

    @Override
    public String check(Plan plan, TableLayout layout) {
      new Receiver(connection).check();
      return "Nothing was posted, so the receiver is untried.";
    }
  }
}
