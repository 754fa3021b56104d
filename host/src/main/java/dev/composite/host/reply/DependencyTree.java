package dev.composite.host.reply;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** The composites that one reads, or that read it, and so on outwards. */
public record DependencyTree(String id, List<DependencyTree> branches) {

  /** A cycle, which a broken workspace may have, is followed until it repeats. */
  public static List<DependencyTree> from(String id, Function<String, List<String>> neighbours) {
    return grow(List.of(id), neighbours);
  }

  private static List<DependencyTree> grow(
      List<String> path, Function<String, List<String>> neighbours) {
    List<DependencyTree> trees = new ArrayList<>();
    for (String next : neighbours.apply(path.get(path.size() - 1))) {
      List<String> further = Stream.concat(path.stream(), Stream.of(next)).toList();
      trees.add(
          new DependencyTree(next, path.contains(next) ? List.of() : grow(further, neighbours)));
    }
    return trees;
  }

  public Stream<String> lines() {
    return Stream.concat(
        Stream.of(id), branches.stream().flatMap(DependencyTree::lines).map(line -> "  " + line));
  }
}
