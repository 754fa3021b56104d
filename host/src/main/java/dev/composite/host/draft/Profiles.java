package dev.composite.host.draft;

import dev.composite.config.table.Proposal;
import dev.composite.config.table.Survey;
import dev.composite.config.value.Coercion;
import dev.composite.config.value.FieldNames;
import dev.composite.config.value.Value;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** A survey of the sources that could be read. */
public record Profiles(List<Profile> all) implements Survey {
  @Override
  public Proposal proposal() {
    return all.isEmpty()
        ? new Proposal(List.of(), List.of(), List.of(), false)
        : Proposer.propose(all);
  }

  @Override
  public Optional<Overlap> overlap(String field, String other, Coercion coercion) {
    return sourceOf(field)
        .flatMap(
            own ->
                sourceOf(other)
                    .map(
                        theirs -> {
                          Set<List<Value>> values = values(own, field, coercion);
                          long matched =
                              values.stream()
                                  .filter(value -> !coercion.rejects(value.get(0)))
                                  .filter(values(theirs, other, coercion)::contains)
                                  .count();
                          return new Overlap(
                              values.size(),
                              matched,
                              own.sample.hasMore() || theirs.sample.hasMore());
                        }));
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
