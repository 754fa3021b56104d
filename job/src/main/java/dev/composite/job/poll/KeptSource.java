package dev.composite.job.poll;

import static java.util.Objects.requireNonNullElse;

import dev.composite.config.plan.Plan;
import dev.composite.config.plan.Shaping;
import dev.composite.config.plan.SourcePlan;
import dev.composite.config.table.ActivityCode;
import dev.composite.config.table.Finding;
import dev.composite.config.value.FieldNames;
import dev.composite.config.value.Keys;
import dev.composite.config.value.Schema;
import dev.composite.config.value.Value;
import dev.composite.job.fetch.Position;
import dev.composite.job.record.CellForms;
import dev.composite.job.record.HeaderCheck;
import dev.composite.job.record.KeptFields;
import dev.composite.job.record.KeptForms;
import dev.composite.job.record.RecordShaper;
import dev.composite.job.record.ShapedRecord;
import dev.composite.operators.flow.SourceContent;
import dev.composite.spi.FileSource;
import dev.composite.spi.RawRecord;
import dev.composite.spi.RecordSource;
import dev.composite.store.JobScope;
import dev.composite.store.Store;
import dev.composite.store.activity.History;
import dev.composite.store.sources.KeptRecord;
import dev.composite.store.sources.KeptRecords;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The records that the store keeps for one source, as its poller writes them and reads them back.
 */
final class KeptSource implements AutoCloseable {
  private static final String KEPT_WITHOUT =
      "Such a row was deleted before the field came. `build --fresh` forgets it.";

  private final Plan plan;
  private final SourcePlan source;
  private final Store store;
  private final KeptRecords records;
  private final String keyRecipe;
  private final HeaderCheck headerCheck;
  private final KeptFields keptFields = new KeptFields();

  /** Null for a table's rows and for events, which have the declared forms. */
  private final @Nullable KeptFormsTracker tracker;

  private final CellForms declaredForms;

  KeptSource(PolledSource polled) {
    plan = polled.plan();
    source = polled.source();
    store = polled.options().openStore();
    try {
      JobScope job = new JobScope(store, plan.id(), polled.options().runId());
      records = new KeptRecords(job, source.alias());
    } catch (RuntimeException refused) {
      store.close();
      throw refused;
    }
    keyRecipe = keyRecipe(source.shaping());
    headerCheck = new HeaderCheck(plan, source);
    boolean hasBatches =
        source.origin() instanceof FileSource && !source.origin().reading().debezium();
    tracker = hasBatches ? new KeptFormsTracker(plan, source, records) : null;
    declaredForms = CellForms.declared(source);
  }

  Optional<KeptFormsTracker> formsTracker() {
    return Optional.ofNullable(tracker);
  }

  KeptRecords records() {
    return records;
  }

  /** What a record's key is made from. Another recipe's keys mean other rows. */
  String keyRecipe() {
    return keyRecipe;
  }

  /** The conventions are those of a batch, and nothing for a table's row. */
  KeptRecord keep(String keyFields, String key, RawRecord raw, String conventions) {
    return new KeptRecord(
        keyFields,
        key,
        raw.place().get(),
        raw.problem() == null ? KeptFormsTracker.join(conventions, KeptFields.write(raw)) : null,
        raw.problem(),
        false);
  }

  KeptRecord removal(String key) {
    return KeptRecord.removal(keyRecipe, key);
  }

  /** Empty for a record that is gone. */
  Optional<RawRecord> restore(KeptRecord record) {
    if (record.fields() != null) {
      return Optional.of(
          keptFields.read(KeptFormsTracker.fieldsIn(record.fields()), record::place));
    }
    return Optional.ofNullable(record.problem())
        .map(problem -> RawRecord.bad(record::place, problem));
  }

  /** Before anything is taken in, so that it comes after all that the position has. */
  void numberAfter(Position position) {
    records.numberAfter(appliedAt(position));
  }

  /** A cursor is the last number that was applied, and then says how the records were shaped. */
  static long appliedAt(Position position) {
    return position.cursor().isEmpty() ? 0 : Long.parseLong(position.cursor().split(" ", 2)[0]);
  }

  /**
   * Puts out the records that a position lacks; all of them if it has them in other forms, or by
   * earlier rules.
   *
   * @param declared what the source has said of its fields, which kept records do not tell
   * @param whole whether to put out all records then, in place of those that the job has
   */
  Optional<Poller.Read> replay(
      Position position, Schema declared, boolean whole, PollOutput output) {
    long applied = appliedAt(position);
    long latest = records.lastSequence();
    if (position.loaded() && latest <= applied && position.cursor().contains(Poller.RULES)) {
      return Optional.empty();
    }
    Optional<KeptForms> forms =
        formsTracker().filter(unused -> !source.needs().isEmpty()).map(KeptFormsTracker::forms);
    String shaping =
        " " + Poller.RULES + " " + Keys.sha256(forms.map(KeptForms::fingerprint).orElse(""));
    boolean reshapes = !position.cursor().isEmpty() && !position.cursor().endsWith(shaping);
    RecordShaper shaper = new RecordShaper(plan, source);
    Map<List<String>, List<String>> lacking = new HashMap<>();
    Function<FieldNames, List<String>> lackedBy =
        fields -> lacking.computeIfAbsent(fields.names(), names -> lackedBy(names, declared));
    Function<KeptRecord, CellForms> formsOf = formsOf(forms);
    long last =
        records.readAfter(
            whole || reshapes ? 0 : applied,
            record -> {
              shaper.readAs(formsOf.apply(record));
              replay(record, shaper, lackedBy, output);
            });
    if (declared.assumptions().isEmpty() && (reshapes || applied == 0)) {
      forms.ifPresent(found -> shaper.assume(source.origin().location(), found.assumptions()));
    }
    Schema known = whole ? declared : position.schema().with(declared);
    Schema schema = known.with(shaper.schema());
    // A key may have been shaped otherwise too. But a store that was set back lacks the job's rows.
    boolean replacesAll = whole || (reshapes && latest >= applied);
    return Optional.of(
        new Poller.Read(
            Math.max(last, applied) + shaping,
            forms.map(kept -> schema.inCurrencies(kept.currencies())).orElse(schema),
            replacesAll));
  }

  private Function<KeptRecord, CellForms> formsOf(Optional<KeptForms> forms) {
    if (forms.isEmpty()) {
      return record -> declaredForms;
    }
    Map<String, CellForms> ofRows = new HashMap<>();
    return record -> {
      String conventions = KeptFormsTracker.conventionsIn(requireNonNullElse(record.fields(), ""));
      return record.keyFields().equals(KeptRecord.BY_PLACE)
          ? forms.get().of(conventions, true)
          : ofRows.computeIfAbsent(conventions, unseen -> forms.get().of(conventions, false));
    };
  }

  void noteInHistory(String line) {
    History.note(store, plan.id(), line);
  }

  @Override
  public void close() {
    store.close();
  }

  /** A row that a table has deleted stays as it was read, without the columns that came later. */
  private List<String> lackedBy(List<String> keptNames, Schema declared) {
    FieldNames present = new FieldNames(declared.names());
    return source.origin() instanceof RecordSource
        ? headerCheck.lackedBy(keptNames).stream().filter(present::has).toList()
        : List.of();
  }

  /** A kept record is shaped anew, since the definition may have changed since it was read. */
  private void replay(
      KeptRecord record,
      RecordShaper shaper,
      Function<FieldNames, List<String>> lackedBy,
      PollOutput output) {
    if (FutureRows.isNote(record)) {
      output.add(record.key(), FutureRows.contentOf(record, source));
      return;
    }
    Optional<RawRecord> raw = restore(record);
    if (raw.isEmpty()) {
      output.add(record.key(), SourceContent.NOTHING);
      return;
    }
    ShapedRecord shaped = shaper.shape(raw.get());
    SourceContent content = shaped.content();
    List<Finding> findings = new ArrayList<>();
    if (record.repeated() && shaped.hasOwnKey() && !source.origin().reading().debezium()) {
      findings.add(Finding.ofSource(ActivityCode.DUPLICATE_KEYS, source.alias(), shaped.key(), ""));
    }
    for (String field :
        !content.hasRows() ? List.<String>of() : lackedBy.apply(raw.get().fields())) {
      String row = Finding.subject("the kept row " + Keys.label(shaped.key()));
      findings.add(
          new Finding(ActivityCode.MISSING_FIELD, source.alias(), field, row, KEPT_WITHOUT));
    }
    output.add(shaped.hasOwnKey() ? shaped.key() : record.key(), content.alsoNoting(findings));
  }

  private static String keyRecipe(Shaping shaping) {
    List<Value> recipe = new ArrayList<>();
    for (String field : shaping.key()) {
      recipe.add(Value.of(field));
      for (Map.Entry<String, String> rename : shaping.renames().entrySet()) {
        if (rename.getValue().equals(field)) {
          recipe.add(Value.of(rename.getKey()));
        }
      }
      Stream.of(shaping.types().get(field), shaping.computed().get(field))
          .filter(Objects::nonNull)
          .forEach(step -> recipe.add(Value.of(step.toString())));
    }
    return Keys.published(Keys.of(recipe));
  }
}
