package dev.composite.host.draft;

import dev.composite.config.value.Coercion;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The keys and matches that some sources seem to have.
 *
 * @param joined the sources that the matches connect, in the order to join them
 * @param unrelated those that match none of these
 * @param isUnion whether all have the same fields, and so belong one below the other
 */
public record Proposal(
    List<ProposedSource> joined,
    List<ProposedMatch> matches,
    List<ProposedSource> unrelated,
    boolean isUnion) {

  /**
   * One source.
   *
   * @param key none if no few fields tell its rows apart
   * @param emptyTexts those that seem to stand for no value
   */
  public record ProposedSource(
      String alias,
      List<String> fields,
      List<String> key,
      String evidence,
      List<String> emptyTexts) {}

  /** Fields of one source that name rows of another, by fields which are unique there. */
  public record ProposedMatch(
      String from,
      List<String> fields,
      String to,
      List<String> referenced,
      Coercion coercion,
      String evidence) {
    /** Each field with the one that it names, both written {@code alias.field}. */
    public List<List<String>> pairs() {
      return IntStream.range(0, fields.size())
          .mapToObj(part -> List.of(from + "." + fields.get(part), to + "." + referenced.get(part)))
          .toList();
    }
  }
}
