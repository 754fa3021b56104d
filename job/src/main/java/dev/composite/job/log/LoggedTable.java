package dev.composite.job.log;

import dev.composite.config.plan.Plan;
import dev.composite.config.plan.Shaping;
import dev.composite.config.plan.SourcePlan;
import dev.composite.config.table.ActivityCode;
import dev.composite.config.table.Finding;
import dev.composite.config.value.FieldNames;
import dev.composite.config.value.Keys;
import dev.composite.config.value.Value;
import dev.composite.job.log.RowMemory.KeyPrefix;
import dev.composite.job.record.RecordShaper;
import dev.composite.job.record.ShapedRecord;
import dev.composite.operators.flow.SourceContent;
import dev.composite.operators.flow.SourceEvent;
import dev.composite.operators.state.KeyGroups;
import dev.composite.spi.RawRecord;
import dev.composite.spi.TransactionLog;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One logged table's changes, as upserts under its source's keys. It keeps rows only where the log
 * does not say enough.
 */
final class LoggedTable {
  private static final String SLOT = "the slot";

  private final SourcePlan source;
  private final String caution;
  private final FieldNames fields;
  private final RecordShaper shaper;
  private final RowMemory memory;
  private final RowIdentities identities;
  private final KeyClaims claims;
  private final Consumer<SourceEvent> output;

  /** Whether no two rows can have the same key, and a row that leaves tells its own. */
  private final boolean keyIsIdentity;

  private final boolean keepsRows;
  private long read = SourceEvent.Upsert.CHANGE;

  LoggedTable(
      Plan plan, LogEvent.Description description, RowMemory memory, Consumer<SourceEvent> output) {
    TransactionLog.TableDescription table = description.table();
    source = plan.sources().get(description.source());
    caution = description.caution();
    this.memory = memory;
    this.output = output;
    fields = new FieldNames(table.fields());
    shaper = new RecordShaper(plan, source);
    identities = new RowIdentities(table, memory);
    claims = new KeyClaims(memory);
    keyIsIdentity = source.shaping().key().isEmpty() || isKeyedBy(table.identity());
    keepsRows = table.omitsUnchanged() || !keyIsIdentity;
  }

  void beginSnapshot() {
    memory.beginGeneration();
    read = memory.generation();
    listCaution();
  }

  /** The source holds it as it would a record, so it is published with the rows. */
  void listCaution() {
    Finding note =
        Finding.ofSource(
            ActivityCode.LOG_UNBOUNDED, source.alias(), Finding.subject(SLOT), caution);
    emit(
        ShapedRecord.keyOfPlace(SLOT),
        SourceContent.noting(caution.isEmpty() ? List.of() : List.of(note)));
  }

  void endSnapshot() {
    KeyGroups.oneKeyEach()
        .forEach(key -> output.accept(new SourceEvent.EndOfRead(source.index(), key, read)));
    memory.sweep();
    read = SourceEvent.Upsert.CHANGE;
  }

  void change(@Nullable List<Value> before, @Nullable List<Value> after) {
    String left = before == null ? "" : identities.ofLeaving(before);
    List<Value> row = after == null ? null : completed(after, left);
    String arrived = row == null ? "" : identities.ofArriving(row);
    if (before != null && !left.equals(arrived)) {
      remove(left, before);
    }
    if (row != null) {
      put(arrived, row);
    }
  }

  private boolean isKeyedBy(List<Integer> identity) {
    Shaping shaping = source.shaping();
    FieldNames key = new FieldNames(shaping.key());
    return shaping.key().stream()
            .map(fields::find)
            .collect(Collectors.toSet())
            .equals(Set.copyOf(identity))
        && Stream.of(
                shaping.renames().keySet(),
                shaping.renames().values(),
                shaping.types().keySet(),
                shaping.computed().keySet())
            .flatMap(Collection::stream)
            .noneMatch(key::has);
  }

  private List<Value> completed(List<Value> row, String earlier) {
    if (!row.contains(TransactionLog.UNCHANGED)) {
      return row;
    }
    List<Value> kept = memory.get(KeyPrefix.ROW, earlier).orElse(row);
    return IntStream.range(0, row.size())
        .mapToObj(
            field -> (row.get(field).equals(TransactionLog.UNCHANGED) ? kept : row).get(field))
        .toList();
  }

  private void remove(String identity, List<Value> before) {
    if (keepsRows) {
      memory.remove(KeyPrefix.ROW, identity);
    }
    if (keyIsIdentity) {
      emit(ownKey(identity, before), SourceContent.NOTHING);
    } else {
      claims.release(identity).ifPresent(this::emitHolder);
    }
  }

  private void put(String identity, List<Value> row) {
    if (keepsRows) {
      memory.put(KeyPrefix.ROW, identity, row);
    }
    ShapedRecord shaped = shape(identity, row);
    if (keyIsIdentity) {
      emit(shaped.hasOwnKey() ? shaped.key() : ownKey(identity, row), shaped.content());
      return;
    }
    Optional<String> formerKey = claims.release(identity);
    String key = !shaped.content().hasRows() ? ShapedRecord.keyOfPlace(identity) : shaped.key();
    boolean counts = !shaped.content().equals(SourceContent.NOTHING);
    formerKey.filter(former -> !counts || !former.equals(key)).ifPresent(this::emitHolder);
    if (counts) {
      claims.claim(identity, key);
      emit(key, asHolder(identity, key, shaped.content()));
    }
  }

  private void emitHolder(String key) {
    Optional<String> holder = claims.holder(key);
    if (holder.isEmpty()) {
      emit(key, SourceContent.NOTHING);
    } else {
      List<Value> row = memory.get(KeyPrefix.ROW, holder.get()).orElseThrow();
      emit(key, asHolder(holder.get(), key, shape(holder.get(), row).content()));
    }
  }

  /** In a snapshot, the source's table notes a repeated key by itself. */
  private SourceContent asHolder(String holder, String key, SourceContent content) {
    if (read != SourceEvent.Upsert.CHANGE || !claims.isContested(holder)) {
      return content;
    }
    Finding repeated = Finding.ofSource(ActivityCode.DUPLICATE_KEYS, source.alias(), key, "");
    return content.alsoNoting(List.of(repeated));
  }

  private String ownKey(String identity, List<Value> row) {
    return source.shaping().key().isEmpty()
        ? identity
        : shaper
            .keyOf(new RawRecord(placeOf(identity), fields, row, null))
            .orElseGet(() -> ShapedRecord.keyOfPlace(identity));
  }

  private ShapedRecord shape(String identity, List<Value> row) {
    return shaper.shape(RawRecord.ofRow(placeOf(identity), fields, row), identity);
  }

  private Supplier<String> placeOf(String identity) {
    return () -> source.origin().location() + " key " + Keys.label(identity);
  }

  private void emit(String key, SourceContent content) {
    if (read == SourceEvent.Upsert.CHANGE || !content.equals(SourceContent.NOTHING)) {
      output.accept(new SourceEvent.Upsert(source.index(), key, read, content.pack()));
    }
  }
}
