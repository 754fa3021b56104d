package dev.composite.host.draft;

import dev.composite.config.plan.Plan;
import dev.composite.config.plan.SourcePlan;
import dev.composite.config.value.Coercion;
import dev.composite.config.value.Numbers;
import dev.composite.config.value.Value;
import dev.composite.host.sample.Sampler;
import dev.composite.host.sample.SourceSample;
import dev.composite.job.failure.Attempts;
import dev.composite.spi.ConnectorException;
import dev.composite.spi.DeclaredKeys;
import dev.composite.spi.RecordSource;
import dev.composite.store.Store;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The first rows of one source, and what its system declares about it. */
public final class Profile {
  private static final int MOST_ROWS = 100_000;
  private static final int LONGEST_KEY = 64;
  private static final List<String> EMPTY_TEXTS =
      List.of("NULL", "null", "\\N", "N/A", "n/a", "#N/A");

  private record Selector(List<String> fields, Coercion coercion) {}

  final String alias;
  final String location;
  final SourceSample sample;
  final DeclaredKeys declared;
  private final Map<Selector, Set<List<Value>>> distinct = new HashMap<>();

  Profile(String alias, String location, SourceSample sample, DeclaredKeys declared) {
    this.alias = alias;
    this.location = location;
    this.sample = sample;
    this.declared = declared;
  }

  /** Of a plan's first source. Throws a {@link ConnectorException} if it cannot be read. */
  public static Profile read(Plan plan, Optional<Store> store) {
    SourcePlan source = plan.sources().get(0);
    SourceSample sample = new Sampler(plan, source, 0, MOST_ROWS).sample(store);
    if (!sample.problem().isEmpty()) {
      throw ConnectorException.misconfigured(sample.problem());
    }
    DeclaredKeys declared =
        source.origin() instanceof RecordSource origin
            ? new Attempts(origin.location(), origin.connection()).get(origin::declaredKeys)
            : DeclaredKeys.NONE;
    return new Profile(source.alias(), source.origin().location(), sample, declared);
  }

  List<String> fields() {
    return sample.fields();
  }

  /** What some fields hold together, in the rows where none of them is empty. */
  Set<List<Value>> values(List<String> fields, Coercion coercion) {
    return distinct.computeIfAbsent(
        new Selector(fields, coercion),
        unused ->
            cells(fields, coercion)
                .filter(parts -> !parts.contains(Value.EMPTY))
                .collect(Collectors.toSet()));
  }

  /** One row says nothing about that. */
  boolean isUnique(List<String> fields) {
    Set<List<Value>> seen = new HashSet<>();
    return sample.rows().size() > 1
        && cells(fields, Coercion.STRING)
            .allMatch(parts -> !parts.contains(Value.EMPTY) && seen.add(parts));
  }

  /** Whether a field has fractions or long texts, which are unique only by chance. */
  boolean isMeasureOrProse(String field) {
    return sample.rows().stream()
        .map(row -> cell(row, field))
        .anyMatch(
            cell ->
                cell.text().length() > LONGEST_KEY
                    || (Numbers.read(cell) != null && cell.text().contains(".")));
  }

  List<String> emptyTexts() {
    return EMPTY_TEXTS.stream()
        .filter(text -> sample.rows().stream().anyMatch(row -> row.containsValue(Value.of(text))))
        .toList();
  }

  private Stream<List<Value>> cells(List<String> fields, Coercion coercion) {
    return sample.rows().stream()
        .map(row -> fields.stream().map(field -> coercion.normalize(cell(row, field))).toList());
  }

  private static Value cell(Map<String, Value> row, String field) {
    Value cell = row.getOrDefault(field, Value.EMPTY);
    return EMPTY_TEXTS.contains(cell.text()) ? Value.EMPTY : cell;
  }
}
