package dev.composite.store;

import dev.composite.config.table.ActivityCode;
import dev.composite.config.table.Status;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * How a table stands, and all that is listed about it.
 *
 * @param loading whether the last job to start has yet to publish and deliver, or fail
 * @param lastPublished the last build, or the last window that changed something
 * @param fanout of a join that has been published
 * @param reviews the newest first
 */
public record Activity(
    Status status,
    boolean loading,
    long rows,
    Optional<History.Entry> lastPublished,
    List<Entry> entries,
    List<History.SchemaEvent> events,
    List<History.Entry> history,
    List<TargetLedger.Summary> targets,
    Optional<Fanout> fanout,
    List<Review> reviews,
    List<String> columns,
    List<String> assumptions) {

  public static final Activity NOT_BUILT =
      new Activity(
          Status.NOT_BUILT,
          false,
          0,
          Optional.empty(),
          List.of(),
          List.of(),
          List.of(),
          List.of(),
          Optional.empty(),
          List.of(),
          List.of(),
          List.of());

  /**
   * The published ratio, and the threshold in force: zero if it is off, and perhaps raised by an
   * approval.
   */
  public record Fanout(BigDecimal ratio, BigDecimal threshold, boolean raisedByApproval) {}

  /** What an entry is about. The source and the column are empty where the code has none. */
  public record Topic(ActivityCode code, String source, String column) {
    /** The code and what it is listed under, by the names that they have in JSON. */
    public Map<String, String> properties() {
      Map<String, String> properties = new LinkedHashMap<>();
      properties.put("code", code.name());
      properties.put(code.isAboutATarget() ? "target" : "source", source);
      properties.put(code == ActivityCode.MISSING_FIELD ? "field" : "column", column);
      properties.values().removeIf(String::isEmpty);
      return properties;
    }
  }

  /** A key, row or record, as people write it, and the cause if there is more to say. */
  public record Item(String subject, String detail) {
    public String line() {
      return detail.isEmpty() ? subject : subject + ": " + detail;
    }
  }

  /** A note or an error: how many items it lists, and the first few. */
  public record Entry(Topic topic, long count, List<Item> samples) {
    /** What the entry means for the table. */
    public String message() {
      return Sentences.explain(this);
    }
  }

  public List<Entry> notes() {
    return entries.stream().filter(entry -> entry.topic().code().isNote()).toList();
  }

  public List<Entry> errors() {
    return entries.stream().filter(entry -> !entry.topic().code().isNote()).toList();
  }

  /** Whether a target has been sent all that is published. */
  public boolean isLevel(TargetLedger.Summary target) {
    return target.version() >= lastPublished.map(History.Entry::version).orElse(0L);
  }

  public Changes changes() {
    return lastPublished.map(History.Entry::changes).orElse(Changes.NONE);
  }

  public Activity withStatus(Status other) {
    return new Activity(
        other,
        loading,
        rows,
        lastPublished,
        entries,
        events,
        history,
        targets,
        fanout,
        reviews,
        columns,
        assumptions);
  }

  /** The review that is holding changes. */
  public Optional<Review> openReview() {
    return reviews.stream().filter(Review::isOpen).findFirst();
  }
}
