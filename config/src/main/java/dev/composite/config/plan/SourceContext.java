package dev.composite.config.plan;

import static java.util.Objects.requireNonNullElse;

import dev.composite.config.connection.NamedConnection;
import dev.composite.config.definition.Checks;
import dev.composite.config.definition.ConnectionDefinition;
import dev.composite.config.definition.Kind;
import dev.composite.config.definition.Settings;
import dev.composite.config.definition.SourceDefinition;
import dev.composite.config.definition.Vocabulary;
import dev.composite.config.value.Suggestions;
import dev.composite.config.value.Texts;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What {@link SourceOptions#plan} is told of the rest of the definition. */
public final class SourceContext {
  private static final Duration USUAL_POLL = Duration.ofSeconds(30);

  private final SourceDefinition source;
  private final Checks checks;
  private final ConnectionResolver connections;
  private final Set<String> expectedFields;
  private final ZoneId zone;

  SourceContext(
      SourceDefinition source,
      Checks checks,
      ConnectionResolver connections,
      Set<String> expectedFields,
      ZoneId zone) {
    this.source = source;
    this.checks = checks;
    this.connections = connections;
    this.expectedFields = expectedFields;
    this.zone = zone;
  }

  /** The properties that every kind of source has. */
  public SourceDefinition definition() {
    return source;
  }

  public Checks checks() {
    return checks;
  }

  /** The folder, or its URI, that relative paths start from. */
  public String workspace() {
    return connections.workspace();
  }

  /** The one that the source names. It is a problem if there is none of this connector's. */
  public NamedConnection connection() {
    return connections.find(
        source.connection(), source.settings(), ConnectionDefinition.Role.SOURCE, checks);
  }

  /** For a source that is polled every 30 seconds, unless {@code every} says otherwise. */
  public Origin.Reading reading() {
    return reading(USUAL_POLL);
  }

  public Origin.Reading reading(Duration usualPoll) {
    boolean changes = source.read() == SourceDefinition.Read.CHANGES;
    Origin.Reading reading = reading(changes, usualPoll);
    if ((changes || reading.debezium()) && source.key().isEmpty()) {
      String reason = changes ? "`read: changes` updates rows" : "Debezium events are applied";
      checks.missing("key", reason + " by their key. Add `key`, as in `key: [id]`.");
    }
    return reading;
  }

  /** For a source whose records identify their rows, and which {@code read} does not apply to. */
  public Origin.Reading reading(boolean changes, Duration usualPoll) {
    Settings own = source.settings().own();
    return new Origin.Reading(
        changes,
        requireNonNullElse(own.text("format"), "").startsWith("debezium"),
        decimalMark(),
        source.currencies() == SourceDefinition.Currencies.MIXED,
        source.onBadRecord() == SourceDefinition.OnBadRecord.FAIL,
        requireNonNullElse(source.every(), usualPoll),
        own,
        expectedFields,
        zone);
  }

  Origin plan() {
    if (connections.refusesAsSource(source.connection(), checks)) {
      return new CompositeOrigin("", reading());
    }
    source.settings().check(Kind.Use.SOURCE, checks);
    checkFormat();
    Kind kind = source.settings().kind();
    if (kind != null && kind.connection().isEmpty() && source.connection() != null) {
      checks.noEffect("connection", "a source with `" + kind.name() + "`");
    }
    if (!(source.settings().options().orElse(null) instanceof SourceOptions options)) {
      return new CompositeOrigin("", reading());
    }
    Origin origin = options.plan(this);
    if (source.read() == SourceDefinition.Read.LOG && !origin.isLog()) {
      checks.invalid(
          "read", "Only a `table` in PostgreSQL has a log to follow. Remove `read: log`.");
    }
    return origin;
  }

  private void checkFormat() {
    String format = source.settings().own().text("format");
    List<String> names =
        Vocabulary.INSTALLED.formats().stream().flatMap(known -> known.names().stream()).toList();
    if (format != null && !names.contains(format)) {
      checks.invalid(
          "format",
          "There is no format " + Texts.quote(format) + ". " + Suggestions.choose(format, names));
    }
  }

  private @Nullable Character decimalMark() {
    String mark = source.decimal();
    if (mark == null) {
      return null;
    }
    if (!Set.of(".", ",", "point", "comma").contains(mark)) {
      checks.invalid("decimal", "`decimal` must be \".\" or \",\".");
    }
    return mark.equals(",") || mark.equals("comma") ? ',' : '.';
  }
}
