package dev.composite.console.page;

import dev.composite.config.table.SourceSample;
import dev.composite.config.value.Numbers;
import dev.composite.config.value.Texts;
import dev.composite.config.value.Value;
import java.util.List;
import java.util.stream.IntStream;

/** Rows to be shown. A column that has only numbers is aligned to the right. */
public record Grid(List<String> columns, List<List<Value>> rows, boolean fullText) {
  private static final int COMPACT_CODE_POINTS = 60;
  private static final int FULL_CODE_POINTS = 20_000;

  public static Grid of(SourceSample sample) {
    return new Grid(
        sample.fields(),
        sample.rows().stream()
            .map(
                row ->
                    sample.fields().stream()
                        .map(field -> row.getOrDefault(field, Value.EMPTY))
                        .toList())
            .toList(),
        false);
  }

  public String text(Value value) {
    return Texts.excerpt(value.text(), fullText ? FULL_CODE_POINTS : COMPACT_CODE_POINTS);
  }

  /** The class of each column's cells. */
  public List<String> alignments() {
    return IntStream.range(0, columns.size())
        .mapToObj(
            column ->
                rows.stream()
                        .map(row -> row.get(column))
                        .allMatch(value -> value.isEmpty() || Numbers.read(value) != null)
                    ? "number"
                    : "text")
        .toList();
  }
}
