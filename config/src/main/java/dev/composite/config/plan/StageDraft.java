package dev.composite.config.plan;

import static java.util.Objects.requireNonNull;

import dev.composite.config.definition.JoinDefinition.JoinType;
import dev.composite.config.value.Coercion;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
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

  /** One part of the stage's key, and the entry by which each source is matched on it. */
  private record MatchPart(Coercion coercion, List<Slot> left, Map<Integer, Match> entries) {
    /** Every field that is known to equal it. */
    Set<Slot> equated() {
      Set<Slot> equated = new HashSet<>(left);
      entries.forEach((source, entry) -> equated.add(requireNonNull(entry.slotOf(source))));
      return equated;
    }
  }

  private final int firstSource;
  private final StagePlan.@Nullable AsOf asOf;
  private final List<MatchPart> parts = new ArrayList<>();
  private final List<Joining> members = new ArrayList<>();
  private boolean hasTableKey;

  StageDraft(Joining first) {
    firstSource = first.source();
    asOf = first.asOf();
    members.add(first);
    for (Match entry : first.entries()) {
      parts.add(
          new MatchPart(
              entry.coercion(),
              entry.before(firstSource),
              new HashMap<>(Map.of(firstSource, entry))));
    }
  }

  /** Adds the next source if it matches on this stage's key, however its entries spell that. */
  boolean tryAdd(Joining next) {
    Map<Match, MatchPart> partOf = new HashMap<>();
    for (Match entry : next.entries()) {
      parts.stream()
          .filter(part -> !partOf.containsValue(part) && continues(part, entry, next.source()))
          .findFirst()
          .ifPresent(part -> partOf.put(entry, part));
    }
    boolean sameKey =
        asOf == null
            && next.asOf() == null
            && partOf.size() == parts.size()
            && partOf.size() == next.entries().size();
    if (sameKey) {
      partOf.forEach((entry, part) -> part.entries().put(next.source(), entry));
      members.add(next);
    }
    return sameKey;
  }

  /** If the table's key is this stage's key, puts the parts in the table's order. */
  void alignWith(List<Match> tableKey) {
    List<MatchPart> aligned = new ArrayList<>();
    for (Match column : tableKey) {
      Set<Slot> soFar = Set.copyOf(column.before(lastSource() + 1));
      parts.stream()
          .filter(part -> part.coercion() == column.coercion() && part.equated().equals(soFar))
          .filter(part -> !aligned.contains(part))
          .findFirst()
          .ifPresent(aligned::add);
    }
    hasTableKey = asOf == null && aligned.size() == parts.size() && parts.size() == tableKey.size();
    if (hasTableKey) {
      parts.clear();
      parts.addAll(aligned);
    }
  }

  /** Whether the source's own rows arrive at this stage, and its key is the table's. */
  boolean receivesByTableKey(int source) {
    return hasTableKey && (source >= firstSource || firstSource == 1) && source <= lastSource();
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

  private StagePlan.JoinStep step(Joining joining) {
    List<FieldRef> key = new ArrayList<>();
    List<Long> anchors = new ArrayList<>();
    for (MatchPart part : parts) {
      Match entry = requireNonNull(part.entries().get(joining.source()));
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

  private int lastSource() {
    return firstSource + members.size() - 1;
  }
}
