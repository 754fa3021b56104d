package dev.composite.host.draft;

import dev.composite.config.value.Texts;
import dev.composite.host.draft.Proposal.ProposedSource;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Finds the few fields that identify a source's rows. */
record KeyFinder(Profile source) {
  /** A key of two fields is looked for among this many. */
  private static final int PAIRED_FIELDS = 6;

  ProposedSource find() {
    List<String> declared = source.declared.primary();
    List<String> key =
        declared.isEmpty()
            ? candidates().filter(source::isUnique).findFirst().orElse(List.of())
            : declared;
    String rows =
        (source.sample.hasMore() ? "its first " : "its ")
            + Texts.count(source.sample.rows().size(), "row");
    String evidence =
        key.isEmpty()
            ? "No field, and no pair of fields, is shown to be unique by " + rows + "."
            : "%s is %s."
                .formatted(
                    String.join(" with ", key),
                    declared.isEmpty() ? "unique in " + rows : "its primary key");
    return new ProposedSource(source.alias, source.fields(), key, evidence, source.emptyTexts());
  }

  /**
   * The likeliest first. In a few rows much is unique by chance, so a key is named like one, or
   * comes first.
   */
  private Stream<List<String>> candidates() {
    List<String> plausible =
        source.fields().stream().filter(field -> !source.isMeasureOrProse(field)).toList();
    List<String> named = plausible.stream().filter(field -> Name.of(field).identifies()).toList();
    Stream<String> ownFirst =
        named.stream().sorted(Comparator.comparing(field -> !isOwn(Name.of(field))));
    List<String> leading = source.fields().stream().limit(2).filter(plausible::contains).toList();
    return Stream.of(
            ownFirst.map(List::of),
            leading.stream().limit(1).map(List::of),
            pairs(named),
            pairs(Stream.concat(leading.stream(), named.stream()).distinct().toList()))
        .flatMap(Function.identity());
  }

  private boolean isOwn(Name field) {
    return field.isGeneric() || field.isAbout(Name.of(source.alias));
  }

  private static Stream<List<String>> pairs(List<String> fields) {
    int count = Math.min(PAIRED_FIELDS, fields.size());
    return IntStream.range(0, count)
        .boxed()
        .flatMap(
            second ->
                IntStream.range(0, second)
                    .mapToObj(first -> List.of(fields.get(first), fields.get(second))));
  }
}
