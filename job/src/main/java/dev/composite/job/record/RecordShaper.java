package dev.composite.job.record;

import static java.util.Objects.requireNonNullElseGet;

import dev.composite.config.plan.CompositeOrigin;
import dev.composite.config.plan.Plan;
import dev.composite.config.plan.Shaping;
import dev.composite.config.plan.SourcePlan;
import dev.composite.config.table.ActivityCode;
import dev.composite.config.table.Finding;
import dev.composite.config.table.Header;
import dev.composite.config.value.FieldNames;
import dev.composite.config.value.FieldType;
import dev.composite.config.value.Keys;
import dev.composite.config.value.Schema;
import dev.composite.config.value.Suggestions;
import dev.composite.config.value.Value;
import dev.composite.config.value.ValueException;
import dev.composite.operators.flow.SourceContent;
import dev.composite.operators.flow.Trace;
import dev.composite.operators.source.LateShaper;
import dev.composite.spi.ConnectorException;
import dev.composite.spi.RawRecord;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Turns one source's records into what its table holds, and finds their keys. What is wrong with a
 * record becomes a finding; nothing in a record makes it throw.
 */
public final class RecordShaper {
  private final Plan plan;
  private final SourcePlan source;
  private final Shaping shaping;
  private final Consumer<Header> headerListener;
  private final JsonColumns jsonColumns;
  private final @Nullable Expander expander;
  private final SeenFields seen;
  private final FieldSteps steps;
  private final RowContents contents;
  private final FieldPositions keyFields;
  private final LateShaper late;
  private @Nullable FieldBinding lastKeyBinding;
  private long filtered;

  public RecordShaper(Plan plan, SourcePlan source) {
    this(plan, source, header -> {});
  }

  /** The listener is told of each header, and may refuse the read. */
  public RecordShaper(Plan plan, SourcePlan source, Consumer<Header> headerListener) {
    this.headerListener = headerListener;
    this.plan = plan;
    this.source = source;
    shaping = source.shaping();
    jsonColumns = new JsonColumns(source);
    expander = Expander.of(source);
    seen = new SeenFields(shaping.ofRows());
    steps = new FieldSteps(plan, source);
    contents = new RowContents(plan, source);
    keyFields = new FieldPositions(shaping.key());
    late = new LateShaper(plan, source);
  }

  /** The fields of all headers and records so far, after renaming, expanding and computing. */
  public Schema schema() {
    return seen.schema(expander == null ? List.of() : expander.assumptions(), steps.currencies());
  }

  /** Rises whenever {@link #schema} may have changed. */
  public long schemaChanges() {
    return seen.changes()
        + steps.currencies().size()
        + (expander != null && expander.hasAssumed() ? 1 : 0);
  }

  /** How many whole records the source's {@code where} has left out. */
  public long filtered() {
    return filtered;
  }

  /** A row that has no key is known by all that it holds, unless the table has a key of its own. */
  public boolean needs(String field) {
    return !(source.isKeyed() || plan.output().collapses())
        || plan.inquiry() != null
        || plan.reads(source, field)
        || shaping.renames().keySet().stream()
            .anyMatch(renamed -> FieldNames.loosest(renamed).equals(FieldNames.loosest(field)));
  }

  /** For the records that follow, in place of the declared forms. */
  public void readAs(CellForms found) {
    steps.readAs(found);
  }

  /** Takes note of how a file or a table has been read, for the first few that were not plain. */
  public void assume(String name, List<String> assumed) {
    seen.assume(name, assumed);
  }

  /** Takes note of the fields of a record that is shaped elsewhere. */
  public void see(RawRecord record) {
    rowsOf(record).forEach(row -> seen.bind(row.fields()));
  }

  /** A record's own fields, with those that are reached in its JSON columns. */
  public List<String> rawNames(FieldNames fields) {
    return jsonColumns.open(fields).names();
  }

  /** Takes note of the types that the source gives its fields. */
  public void declare(FieldNames fields, Map<String, FieldType> types) {
    FieldNames opened = jsonColumns.open(fields);
    if (expander == null) {
      seen.declare(opened, types);
    } else {
      seen.declare(expander.header(opened), expander.types(opened, types));
    }
  }

  /**
   * Takes note of a header. Without a key field or the array to unnest, every row would be removed.
   */
  public void seeHeader(String file, FieldNames header, Map<String, FieldType> types) {
    declare(header, types);
    FieldBinding binding = bindRecord(jsonColumns.open(header));
    shaping.key().forEach(field -> require(field, "key field", file, binding));
    shaping.arrays().forEach(array -> require(array, "array", file, binding));
    headerListener.accept(new Header(file, rawNames(header)));
  }

  public ShapedRecord shape(RawRecord record) {
    return shape(record, "");
  }

  /** The identity is a key, which serves if the source has no {@code key} fields. */
  public ShapedRecord shape(RawRecord record, String identity) {
    String problem = record.problem();
    if (problem != null) {
      return bad(record, problem);
    }
    RawRecord opened = jsonColumns.open(record);
    try {
      return expander == null
          ? shapeRow(opened, identity)
          : shapeElements(opened, expander.expand(opened), identity);
    } catch (ValueException unexpandable) {
      return bad(record, unexpandable.reason());
    }
  }

  /** A record's rows as the definition sees them, to be shown. What fails is empty. */
  public List<Map<String, Value>> cells(RawRecord record) {
    List<Map<String, Value>> rows = new ArrayList<>();
    for (RawRecord raw : rowsOf(record)) {
      FieldValues row = steps.apply(raw, seen.bind(raw.fields()));
      Map<String, Value> cells = new LinkedHashMap<>();
      row.binding().names().forEach(name -> cells.put(name, row.values()[cells.size()]));
      rows.add(cells);
    }
    return rows;
  }

  /** The key of a record that may have nothing else, or be bad in its other fields. */
  public Optional<String> keyOf(RawRecord record) {
    RawRecord opened = jsonColumns.open(record);
    List<Value> key = keyParts(steps.apply(opened, bindRecord(opened.fields())));
    return key.isEmpty() || key.contains(Value.EMPTY)
        ? Optional.empty()
        : Optional.of(Keys.of(key));
  }

  /**
   * Refuses the whole read, if this is a bad record and the source has {@code onBadRecord: fail}.
   */
  public void refuseIfBad(SourceContent content) {
    if (!source.origin().reading().failsOnBadRecord()) {
      return;
    }
    SourceContent shaped = shaping.late().spread() == null ? content : spreadOnAnyDay(content);
    for (Finding finding : shaped.allFindings()) {
      if (finding.code() == ActivityCode.BAD_RECORD) {
        throw ConnectorException.misconfigured(
            "%s cannot be read: %s. Mend it, or remove `onBadRecord: fail` to leave such records out."
                .formatted(Keys.label(finding.subject()), finding.detail()));
      }
    }
  }

  /**
   * Only the source's table knows the day. A range that is bad on two days this far apart is so on
   * all.
   */
  private SourceContent spreadOnAnyDay(SourceContent content) {
    SourceContent early = late.shape(content, LocalDate.of(2000, 1, 1));
    boolean isBad =
        early.findings().stream().anyMatch(finding -> finding.code() == ActivityCode.BAD_RECORD);
    return isBad ? late.shape(content, LocalDate.of(9000, 1, 1)) : early;
  }

  private ShapedRecord shapeRow(RawRecord record, String identity) {
    FieldValues row = steps.apply(record, seen.bind(record.fields()));
    List<Value> key = keyParts(row);
    boolean hasKey = !key.contains(Value.EMPTY);
    String ownKey = key.isEmpty() ? identity : Keys.of(key);
    Value verdict = steps.verdict(row);
    String problem =
        row.problem() == null && !hasKey && verdict.equals(Value.TRUE)
            ? lackOfKey(row, key)
            : row.problem();
    if ((problem == null && verdict.equals(Value.TRUE)) || keepsLosses()) {
      String hash = source.isKeyed() && !plan.dedupsByContent() ? "" : row.contentHash();
      String rowKey = source.isKeyed() ? ownKey : Keys.of(List.of(Value.of(hash)));
      Supplier<String> subject =
          () -> source.isKeyed() ? rowKey : Finding.subject(record.place().get());
      SourceContent content = contents.of(row, hash, subject, trace(record, problem, verdict));
      return hasKey
          ? new ShapedRecord(rowKey, true, content)
          : ShapedRecord.atPlace(record.place().get(), content);
    }
    if (problem != null) {
      return bad(record, problem);
    }
    filtered++;
    // A change that no longer passes the filter removes its row, and is still counted. A whole read
    // of a file or a table counts all such records at its end.
    SourceContent content = contents.filtered(record.place(), verdict);
    if (source.origin().isChangelog() && hasKey && !ownKey.isEmpty()) {
      return new ShapedRecord(ownKey, true, content.leftOut());
    }
    return ShapedRecord.atPlace(
        record.place().get(),
        source.origin() instanceof CompositeOrigin ? content.leftOut() : content);
  }

  /**
   * The record keeps its key even without a row, so that it replaces all those of its last version.
   */
  private ShapedRecord shapeElements(
      RawRecord record, List<Expander.Element> elements, String identity) {
    FieldValues whole = steps.apply(record, bindRecord(record.fields()));
    List<Value> key = keyParts(whole);
    if (key.contains(Value.EMPTY)) {
      return elements.isEmpty()
          ? ShapedRecord.atPlace(record.place().get(), SourceContent.NOTHING)
          : bad(record, requireNonNullElseGet(whole.problem(), () -> lackOfKey(whole, key)));
    }
    Map<String, SourceContent> rows = new LinkedHashMap<>();
    long leftOut = 0;
    for (Expander.Element element : elements) {
      RawRecord raw = element.row();
      FieldValues row = steps.apply(raw, seen.bind(raw.fields()));
      String problem = raw.problem() == null ? row.problem() : raw.problem();
      Value verdict = steps.verdict(row);
      SourceContent content;
      if ((problem == null && verdict.equals(Value.TRUE)) || keepsLosses()) {
        String hash = plan.dedupsByContent() ? row.contentHash() : "";
        Supplier<String> subject = () -> Finding.subject(raw.place().get());
        content = contents.of(row, hash, subject, trace(raw, problem, verdict));
      } else if (problem != null) {
        content = contents.bad(raw.place().get(), problem);
      } else {
        content = contents.filtered(raw.place(), verdict);
        leftOut++;
      }
      if (!content.equals(SourceContent.NOTHING)) {
        rows.put(element.id(), content);
      }
    }
    String ownKey = key.isEmpty() ? identity : Keys.of(key);
    return new ShapedRecord(
        source.isKeyed() ? ownKey : Keys.of(List.of(Value.of(whole.contentHash()))),
        true,
        SourceContent.ofElements(rows, leftOut));
  }

  private List<RawRecord> rowsOf(RawRecord record) {
    RawRecord opened = jsonColumns.open(record);
    return expander == null
        ? List.of(opened)
        : expander.expandIfSound(opened).stream().map(Expander.Element::row).toList();
  }

  private boolean keepsLosses() {
    return plan.inquiry() != null && plan.inquiry().keepsLosses();
  }

  private @Nullable Trace trace(RawRecord record, @Nullable String problem, Value verdict) {
    return plan.inquiry() == null ? null : Trace.of(record.place().get(), problem, verdict);
  }

  private List<Value> keyParts(FieldValues row) {
    return keyFields.read(row.binding(), row.values());
  }

  private String lackOfKey(FieldValues row, List<Value> key) {
    String field = shaping.key().get(key.indexOf(Value.EMPTY));
    String cause = row.failures().get(field);
    String lack = cause == null ? "is empty" : "has no value: " + cause;
    return "its key field `" + field + "` " + lack;
  }

  private ShapedRecord bad(RawRecord record, String problem) {
    String place = record.place().get();
    return ShapedRecord.atPlace(place, contents.bad(place, problem));
  }

  /** For a record as a whole, whose fields need not be those of the source's rows. */
  private FieldBinding bindRecord(FieldNames fields) {
    if (lastKeyBinding == null || !lastKeyBinding.isFor(fields)) {
      lastKeyBinding = new FieldBinding(fields, shaping);
    }
    return lastKeyBinding;
  }

  private void require(String field, String role, String file, FieldBinding header) {
    if (header.position(field) == FieldNames.ABSENT) {
      String mend =
          Suggestions.choose(field, header.names()) + HeaderCheck.adviceOn(header, source);
      throw ConnectorException.misconfigured(
          "The header of %s lacks the %s `%s`. %s".formatted(file, role, field, mend));
    }
  }
}
