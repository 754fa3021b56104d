package dev.composite.host.draft;

import static java.util.Objects.requireNonNull;

import dev.composite.config.value.Texts;
import dev.composite.host.draft.Proposal.ProposedMatch;
import dev.composite.host.draft.Proposal.ProposedSource;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Chooses the matches that connect the most sources, each on its best evidence, and the order to
 * join them in.
 */
final class Proposer {
  private final Map<String, ProposedSource> sources = new LinkedHashMap<>();
  private final List<ProposedMatch> tree = new ArrayList<>();

  /** It is asked once. */
  Proposal propose(List<Profile> profiles) {
    profiles.forEach(profile -> sources.put(profile.alias, new KeyFinder(profile).find()));
    if (areAlike(profiles)) {
      return new Proposal(List.copyOf(sources.values()), List.of(), List.of(), true);
    }
    profiles.stream()
        .flatMap(
            from ->
                profiles.stream()
                    .filter(to -> !to.equals(from))
                    .flatMap(to -> finder(from, to).find()))
        .sorted(MatchFinder.Found.BEST_FIRST)
        .forEachOrdered(found -> consider(found.match()));
    return inJoinOrder();
  }

  /** Many unrelated lists have just an id and a name. */
  private static boolean areAlike(List<Profile> profiles) {
    long shapes =
        profiles.stream()
            .map(profile -> profile.fields().stream().map(Texts::fold).collect(Collectors.toSet()))
            .distinct()
            .count();
    return profiles.size() > 1 && shapes == 1 && profiles.get(0).fields().size() > 2;
  }

  private MatchFinder finder(Profile from, Profile to) {
    return new MatchFinder(from, source(from.alias).key(), to, source(to.alias).key());
  }

  /** A field names the rows of one source only, and two sources meet in one way. */
  private void consider(ProposedMatch match) {
    boolean isTaken =
        tree.stream()
            .anyMatch(
                other ->
                    other.from().equals(match.from()) && other.fields().equals(match.fields()));
    if (!isTaken && !reachedFrom(match.from(), true).contains(match.to())) {
      tree.add(match);
    }
  }

  /**
   * The first source is the one from which the most others are looked up, since that multiplies no
   * row.
   */
  private Proposal inJoinOrder() {
    String first =
        Collections.max(
            sources.keySet(),
            Comparator.<String>comparingInt(alias -> reachedFrom(alias, true).size())
                .thenComparingInt(alias -> reachedFrom(alias, false).size()));
    List<String> order = reachedFrom(first, true);
    List<ProposedMatch> matches =
        tree.stream()
            .filter(match -> order.contains(match.from()))
            .sorted(
                Comparator.comparingInt(
                    match -> Math.max(order.indexOf(match.from()), order.indexOf(match.to()))))
            .toList();
    return new Proposal(
        order.stream().map(this::source).toList(),
        matches,
        sources.values().stream().filter(source -> !order.contains(source.alias())).toList(),
        false);
  }

  private List<String> reachedFrom(String start, boolean eitherWay) {
    List<String> reached = new ArrayList<>(List.of(start));
    for (int next = 0; next < reached.size(); next++) {
      for (ProposedMatch match : tree) {
        if (match.from().equals(reached.get(next)) && !reached.contains(match.to())) {
          reached.add(match.to());
        }
        if (eitherWay && match.to().equals(reached.get(next)) && !reached.contains(match.from())) {
          reached.add(match.from());
        }
      }
    }
    return reached;
  }

  private ProposedSource source(String alias) {
    return requireNonNull(sources.get(alias));
  }
}
