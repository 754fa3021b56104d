package dev.composite.config.plan;

import static java.util.Objects.requireNonNull;

import dev.composite.config.definition.JoinDefinition.JoinType;
import dev.composite.config.value.Coercion;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A stage while sources are still being added to it. */
final class StageDraft {
  /** A source to join, and the entries that it is joined on. */
  record Joining(
      int source,
      JoinType type,
      JoinType declared,
      boolean unique,
      List<Match> entries,
      StagePlan.@Nullable AsOf asOf) {}

  /** One part of the stage's key, and every field that is known to equal it. */
  private record MatchPart(Coercion coercion, List<Slot> left, Set<Slot> equated) {}

  private record Member(Joining joining, IdentityHashMap<MatchPart, Match> entryOfPart) {}

  private final int firstSource;
  private final StagePlan.@Nullable AsOf asOf;
  private final List<MatchPart> parts = new ArrayList<>();
  private final List<Member> members = new ArrayList<>();
  private boolean hasTableKey;

  StageDraft(Joining first) {
    firstSource = first.source();
    asOf = first.asOf();
    IdentityHashMap<MatchPart, Match> entryOfPart = new IdentityHashMap<>();
    for (Match entry : first.entries()) {
      List<Slot> left = entry.before(firstSource);
      MatchPart part = new MatchPart(entry.coercion(), left, new HashSet<>(left));
      parts.add(part);
      entryOfPart.put(part, entry);
    }
    add(first, entryOfPart);
  }

  /** Adds the next source if it matches on this stage's key, however its entries spell that. */
  boolean tryAdd(Joining next) {
    IdentityHashMap<MatchPart, Match> entryOfPart = new IdentityHashMap<>();
    for (Match entry : next.entries()) {
      parts.stream()
          .filter(part -> !entryOfPart.containsKey(part) && continues(part, entry, next.source()))
          .findFirst()
          .ifPresent(part -> entryOfPart.put(part, entry));
    }
    boolean sameKey =
        asOf == null
            && next.asOf() == null
            && entryOfPart.size() == parts.size()
            && entryOfPart.size() == next.entries().size();
    if (sameKey) {
      add(next, entryOfPart);
    }
    return sameKey;
  }

  /** If the table's key is this stage's key, puts the parts in the table's order. */
  void alignWith(List<Match> tableKey) {
    List<MatchPart> remaining = new ArrayList<>(parts);
    List<MatchPart> aligned = new ArrayList<>();
    for (Match column : tableKey) {
      Set<Slot> soFar = Set.copyOf(column.before(lastSource() + 1));
      for (int index = 0; index < remaining.size(); index++) {
        MatchPart part = remaining.get(index);
        if (part.coercion() == column.coercion() && part.equated().equals(soFar)) {
          aligned.add(remaining.remove(index));
          break;
        }
      }
    }
    hasTableKey = asOf == null && remaining.isEmpty() && aligned.size() == tableKey.size();
    if (hasTableKey) {
      parts.clear();
      parts.addAll(aligned);
    }
  }

  boolean hasTableKey() {
    return hasTableKey;
  }

  /** Whether the source's own rows arrive at this stage. */
  boolean receives(int source) {
    return (source >= firstSource || firstSource == 1) && source <= lastSource();
  }

  boolean looksUp(long sources) {
    return asOf != null && (sources & (1L << firstSource)) != 0;
  }

  /** Whether the stage reads its key from the source's fields in rows that were joined earlier. */
  boolean readsJoined(int source) {
    return firstSource > 1 && leftSlots().anyMatch(slot -> slot.source() == source);
  }

  private Stream<Slot> leftSlots() {
    return Stream.concat(
        parts.stream().flatMap(part -> part.left().stream()),
        Stream.ofNullable(asOf).map(StagePlan.AsOf::moment));
  }

  StagePlan build(boolean firstSourceUnique) {
    return new StagePlan(
        parts.stream().map(MatchPart::coercion).toList(),
        parts.stream().map(part -> new FieldRef(part.left())).toList(),
        leftSlots().mapToInt(Slot::source).min().orElseThrow(),
        firstSource == 1 && firstSourceUnique,
        members.stream().map(this::step).toList(),
        hasTableKey,
        asOf);
  }

  private StagePlan.JoinStep step(Member member) {
    Joining joining = member.joining();
    List<FieldRef> key = new ArrayList<>();
    List<Long> anchors = new ArrayList<>();
    for (MatchPart part : parts) {
      Match entry = requireNonNull(member.entryOfPart().get(part));
      key.add(new FieldRef(List.of(requireNonNull(entry.slotOf(joining.source())))));
      long sides = 0;
      for (Slot earlier : entry.before(joining.source())) {
        sides |= 1L << Math.max(0, earlier.source() - firstSource + 1);
      }
      anchors.add(sides);
    }
    return new StagePlan.JoinStep(
        joining.source(), joining.type(), joining.declared(), key, anchors, joining.unique());
  }

  private boolean continues(MatchPart part, Match entry, int source) {
    List<Slot> left = entry.before(firstSource);
    return part.coercion() == entry.coercion()
        && part.equated().containsAll(entry.before(source))
        && (left.isEmpty() || left.equals(part.left()));
  }

  private void add(Joining joining, IdentityHashMap<MatchPart, Match> entryOfPart) {
    entryOfPart.forEach(
        (part, entry) -> part.equated().add(requireNonNull(entry.slotOf(joining.source()))));
    members.add(new Member(joining, entryOfPart));
  }

  private int lastSource() {
    return firstSource + members.size() - 1;
  }
}
