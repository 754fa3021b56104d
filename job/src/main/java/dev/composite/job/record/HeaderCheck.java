package dev.composite.job.record;

import dev.composite.config.plan.Crosswalk;
import dev.composite.config.plan.Expansion;
import dev.composite.config.plan.Plan;
import dev.composite.config.plan.Shaping;
import dev.composite.config.plan.SourcePlan;
import dev.composite.config.table.ActivityCode;
import dev.composite.config.table.Finding;
import dev.composite.config.table.Header;
import dev.composite.config.value.FieldNames;
import dev.composite.config.value.Suggestions;
import dev.composite.config.value.Texts;
import dev.composite.spi.ConnectorException;
import dev.composite.spi.FileSource;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Compares headers with the fields that a definition needs of their source. */
public final class HeaderCheck {
  private static final String IF_OPTIONAL =
      "If it may come and go, list it under the source's `optional`.";

  /**
   * A field, by the definition's name for it, whose heading has gone while others have come.
   *
   * @param guess the likeliest of the choices, or nothing
   */
  public record LostHeading(String field, String was, String guess, List<String> choices) {}

  private final SourcePlan source;
  private final List<String> required;
  private final boolean usesEveryField;
  private final boolean isCrosswalk;
  private final JsonColumns jsonColumns;

  public HeaderCheck(Plan plan, SourcePlan source) {
    this.source = source;
    jsonColumns = new JsonColumns(source);
    isCrosswalk = source.index() >= plan.sources().size();
    usesEveryField = plan.output().allFields();
    required = namedOf(source).filter(field -> !mayLack(plan, source, field)).toList();
  }

  /** Whether a source is readable without a field that the definition names. */
  public static boolean mayLack(Plan plan, SourcePlan source, String field) {
    Shaping shaping = source.shaping();
    return plan.combination() == Plan.Combination.PERMISSIVE_UNION
        || isOptional(field, shaping)
        || isOptional(FieldBinding.oldName(field, shaping), shaping);
  }

  /**
   * Refuses the read if none of its headers has a field that the definition needs. The earlier
   * headers only help to word the mend.
   */
  public void refuseLack(List<Header> before, List<Header> now) {
    Set<String> supplied = suppliedByAny(now);
    for (String field : required) {
      if (!supplied.contains(field)) {
        refuseLack(field, before, now.get(now.size() - 1));
      } else if (isUnpivoted(field)) {
        throw ConnectorException.misconfigured(
            "The definition uses the field `%s` of %s, which `unpivot` turns into rows. Add it to `keep`."
                .formatted(field, source.origin().location()));
      }
    }
  }

  /**
   * Under {@code columns: all}, no field is named, and any may go. But a file that has lost them
   * all and is no table any more is an error reply.
   */
  public void refuseReplacement(List<Header> before, Header now, boolean hasRows) {
    FieldNames earlier =
        new FieldNames(before.stream().flatMap(header -> header.fields().stream()).toList());
    boolean isNoTable = !hasRows || (now.fields().size() == 1 && earlier.names().size() > 1);
    if (usesEveryField
        && isNoTable
        && !before.isEmpty()
        && now.fields().stream().noneMatch(earlier::has)) {
      throw ConnectorException.misconfigured(
          "%s has none of the fields that it had, and starts with %s, as an error reply would. Export it again."
              .formatted(now.place(), Texts.quote(now.fields().get(0))));
    }
  }

  /** Those of the fields in use, and also of any that the source may lack. */
  public List<LostHeading> lostHeadings(Header before, Header now) {
    FieldBinding earlier = bind(before);
    FieldBinding later = bind(now);
    List<String> choices = added(before, now);
    Stream<String> inUse =
        usesEveryField ? earlier.names().stream().limit(earlier.suppliedCount()) : namedOf(source);
    return inUse
        .filter(
            field -> !choices.isEmpty() && earlier.isSupplied(field) && !later.isSupplied(field))
        .map(
            field ->
                new LostHeading(
                    field,
                    before.fields().get(earlier.position(field)),
                    successor(earlier.position(field), before, now).orElse(""),
                    choices))
        .toList();
  }

  /** The fields in use that a record with these fields does not have. */
  public List<String> lackedBy(List<String> fields) {
    List<String> supplied =
        supplied(new Header("", jsonColumns.open(new FieldNames(fields)).names()));
    return required.stream().filter(field -> !supplied.contains(field)).toList();
  }

  /** For each header's place, a note of each field that it lacks and another has. */
  public Map<String, List<Finding>> gaps(List<Header> headers) {
    Set<String> expected = suppliedByAny(headers);
    Map<String, List<Finding>> gaps = new LinkedHashMap<>();
    for (Header header : headers) {
      List<String> own = supplied(header);
      List<Finding> notes = new ArrayList<>();
      for (String field : expected.stream().filter(field -> !own.contains(field)).toList()) {
        String subject = Finding.subject(header.place());
        String mend = Suggestions.choose(field, header.fields());
        notes.add(new Finding(ActivityCode.MISSING_FIELD, source.alias(), field, subject, mend));
      }
      gaps.put(header.place(), notes);
    }
    return gaps;
  }

  /** The fields in use, and those that are only renamed, typed or kept, by their new names. */
  private static Stream<String> namedOf(SourcePlan source) {
    Shaping shaping = source.shaping();
    FieldNames computed = new FieldNames(List.copyOf(shaping.computed().keySet()));
    return Stream.of(
            source.fieldsInUse().stream(),
            shaping.renames().values().stream(),
            shaping.types().keySet().stream().filter(field -> !computed.has(field)),
            shaping.expansion() instanceof Expansion.Unpivoting unpivot
                ? unpivot.keep().stream().filter(field -> !computed.has(field))
                : Stream.<String>empty())
        .flatMap(Function.identity())
        .filter(field -> !shaping.expandsTo(field))
        .distinct();
  }

  /** What is inside an optional field comes and goes with it. */
  private static boolean isOptional(String field, Shaping shaping) {
    int dot = field.lastIndexOf('.');
    return new FieldNames(List.copyOf(shaping.optional())).has(field)
        || (dot > 0 && isOptional(field.substring(0, dot), shaping));
  }

  private boolean isUnpivoted(String field) {
    return source.shaping().expansion() instanceof Expansion.Unpivoting unpivot
        && source.fieldsInUse().contains(field)
        && !new FieldNames(unpivot.keep()).has(field);
  }

  private Set<String> suppliedByAny(List<Header> headers) {
    return headers.stream()
        .flatMap(header -> supplied(header).stream())
        .collect(Collectors.toCollection(LinkedHashSet::new));
  }

  private List<String> supplied(Header header) {
    FieldBinding binding = bind(header);
    return required.stream().filter(binding::isSupplied).toList();
  }

  private FieldBinding bind(Header header) {
    return new FieldBinding(new FieldNames(header.fields()), source.shaping());
  }

  /** A composite of records that have shown no field yet declares none, and so lacks none. */
  private void refuseLack(String field, List<Header> before, Header latest) {
    if (isCrosswalk && !latest.fields().isEmpty()) {
      throw ConnectorException.misconfigured(Crosswalk.lacksItsColumns(source));
    }
    for (Header earlier : before) {
      if (bind(earlier).isSupplied(field)) {
        throw lost(field, earlier, latest);
      }
    }
    if (!latest.fields().isEmpty()) {
      throw misspelt(field, latest);
    }
  }

  private ConnectorException misspelt(String field, Header header) {
    String written = FieldBinding.oldName(field, source.shaping());
    FieldBinding binding = bind(header);
    List<String> choices =
        written.equals(field)
            ? binding.names().subList(0, binding.suppliedCount())
            : header.fields();
    String mend =
        written.equals(field) && new FieldNames(header.fields()).has(field)
            ? "`rename` gives it another name: use that."
            : Suggestions.choose(written, choices) + adviceOn(binding, source);
    return ConnectorException.misconfigured(
        "%s has no field `%s`, which the definition uses. %s %s"
            .formatted(source.origin().location(), written, mend, IF_OPTIONAL));
  }

  /** A file's header of one name is often a whole line, or the title of another sheet. */
  static String adviceOn(FieldBinding header, SourcePlan source) {
    return header.suppliedCount() == 1 && source.origin() instanceof FileSource
        ? " If another character separates its cells, set `delimiter`; if its table is on another"
            + " sheet, set `sheet`."
        : "";
  }

  private ConnectorException lost(String field, Header earlier, Header later) {
    int position = bind(earlier).position(field);
    String mend =
        successor(position, earlier, later)
            .map(
                name ->
                    "It seems to be called `%s` now: add `rename: {%s: %s}` to the source."
                        .formatted(name, name, field))
            .orElse("Bring it back, or take it out of the definition.");
    return ConnectorException.misconfigured(
        "%s has lost the field `%s`, which the definition uses. %s %s"
            .formatted(
                source.origin().location(), earlier.fields().get(position), mend, IF_OPTIONAL));
  }

  /**
   * Of the fields that are new: the one with a like name, the only one, or the one in its place.
   */
  private static Optional<String> successor(int position, Header earlier, Header later) {
    List<String> added = added(earlier, later);
    return Suggestions.nearest(earlier.fields().get(position), added)
        .or(() -> added.size() == 1 ? Optional.of(added.get(0)) : Optional.empty())
        .or(() -> later.fields().stream().skip(position).findFirst().filter(added::contains));
  }

  private static List<String> added(Header earlier, Header later) {
    FieldNames known = new FieldNames(earlier.fields());
    return later.fields().stream().filter(field -> !known.has(field)).toList();
  }
}
