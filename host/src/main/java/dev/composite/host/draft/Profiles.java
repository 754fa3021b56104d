package dev.composite.host.draft;

import dev.composite.config.plan.Plan;
import dev.composite.config.value.Coercion;
import dev.composite.config.value.FieldNames;
import dev.composite.config.value.Value;
import dev.composite.spi.ConnectorException;
import dev.composite.store.Store;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** What the first rows of some sources say about their keys and matches. */
public record Profiles(List<Profile> all) {
  /**
   * How many of a field's different values another source has.
   *
   * @param isPartial whether either source has more rows than were looked at
   */
  public record Overlap(long values, long matched, boolean isPartial) {}

  /** Of the first source of each plan. */
  public static Profiles ofReadable(List<Plan> sources, Store store) {
    List<Profile> profiles = new ArrayList<>();
    for (Plan source : sources) {
      try {
        profiles.add(Profile.read(source, Optional.of(store)));
      } catch (ConnectorException unreadable) {
        // Its sample says why.
      }
    }
    return new Profiles(profiles);
  }

  public Proposal proposal() {
    return all.isEmpty()
        ? new Proposal(List.of(), List.of(), List.of(), false)
        : new Proposer().propose(all);
  }

  /** Of fields that are written {@code alias.field}. Empty unless both sources could be read. */
  public Optional<Overlap> overlap(String field, String other, Coercion coercion) {
    Profile own = sourceOf(field).orElse(null);
    Profile theirs = sourceOf(other).orElse(null);
    if (own == null || theirs == null) {
      return Optional.empty();
    }
    Set<List<Value>> values = values(own, field, coercion);
    long matched =
        values.stream()
            .filter(value -> !coercion.rejects(value.get(0)))
            .filter(values(theirs, other, coercion)::contains)
            .count();
    boolean isPartial = own.sample.hasMore() || theirs.sample.hasMore();
    return Optional.of(new Overlap(values.size(), matched, isPartial));
  }

  private Optional<Profile> sourceOf(String field) {
    return all.stream().filter(profile -> field.startsWith(profile.alias + ".")).findFirst();
  }

  private static Set<List<Value>> values(Profile source, String field, Coercion coercion) {
    FieldNames names = new FieldNames(source.fields());
    int position = names.find(field.substring(source.alias.length() + 1));
    return position == FieldNames.ABSENT
        ? Set.of()
        : source.values(List.of(source.fields().get(position)), coercion);
  }
}
