package dev.composite.job.record;

import dev.composite.config.plan.SourcePlan;
import dev.composite.config.value.CellSum;
import dev.composite.config.value.TotalLabel;
import dev.composite.config.value.TotalLabel.Certainty;
import dev.composite.config.value.Value;
import dev.composite.spi.FileSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Tells the totals among the fields that {@code unpivot} makes rows of. Each record is judged by
 * itself, so a file, a table and a topic are treated alike.
 */
final class TotalColumns {
  private static final Pattern PERIOD =
      Pattern.compile(
          "(?:.* )?(?:(?:19|20)\\d\\d|(?:[qhtpwm]|fy|kw|week|quarter) \\d+|year|ytd|fy)(?: .*)?"
              + "|(?:jan|ene|feb|fév|mar|mär|apr|avr|abr|may|mai|jun|jui|jul|aug|aoû|ago|sep|oct|okt"
              + "|nov|dec|dez|déc|dic)(?:|t|v|r|z|n|l|s|e|y|i|ch|il|ust|ua?ry?|uar|ruary?|tember|ober|ember)(?:"
              + " \\d+)?");

  /** A dash, an error, or a formula that was never calculated. */
  private static final Pattern NO_AMOUNT = Pattern.compile("#.+|[^\\p{L}\\d]+");

  static final TotalColumns NONE = new TotalColumns(List.of());

  enum ColumnRole {
    DATA,
    TOTAL,
    WRONG_TOTAL
  }

  private final List<String> names;

  /** By position. Every other field is a part of a total. */
  private final Map<Integer, TotalLabel> labels = new HashMap<>();

  private TotalColumns(List<String> fields) {
    names = fields.stream().map(TotalLabel::nameOf).toList();
    for (int position = 0; position < fields.size(); position++) {
      TotalLabel label = TotalLabel.of(fields.get(position));
      if (label != null) {
        labels.put(position, label);
      }
    }
    // Where all are totals of something, they are the figures, and only a total of them is not.
    if (labels.size() == fields.size()) {
      labels.values().removeIf(label -> !label.name().isEmpty());
    }
    if (labels.size() == fields.size()) {
      labels.clear();
    }
    labels.replaceAll((position, label) -> isAmongPeriods(label) ? certain(label) : label);
  }

  static TotalColumns of(SourcePlan source, List<String> fields) {
    boolean isOff =
        source.origin().reading().settings().values().get("asWritten") instanceof List<?> listed
            && listed.stream().anyMatch(what -> what.toString().equalsIgnoreCase("totals"));
    return isOff || fields.stream().allMatch(field -> TotalLabel.of(field) == null)
        ? NONE
        : new TotalColumns(fields);
  }

  static String assumption(SourcePlan source, List<String> totals) {
    return "%s: a total in `%s`%s (unless %s)."
        .formatted(
            source.origin().location(),
            totals.get(0),
            totals.size() == 1 ? "" : " and " + (totals.size() - 1) + " more",
            settling(source));
  }

  static String problemIn(SourcePlan source) {
    return "it is labelled as a total, but is not the sum of the other fields; mend it, or use %s if it is data"
        .formatted(settling(source));
  }

  /** Only files have {@code asWritten}. */
  private static String settling(SourcePlan source) {
    return source.origin() instanceof FileSource ? "`asWritten: [totals]`" : "`rename`";
  }

  /** The cells are those of the fields, in their order. */
  ColumnRole judge(int position, List<Value> cells) {
    TotalLabel label = labels.get(position);
    if (label == null) {
      return ColumnRole.DATA;
    }
    if (addsUp(position, label, cells.stream().map(CellSum::of).toList())) {
      return ColumnRole.TOTAL;
    }
    if (label.certainty() != Certainty.CERTAIN) {
      return ColumnRole.DATA;
    }
    Value cell = cells.get(position);
    if (!CellSum.of(cell).isEmpty()) {
      return ColumnRole.WRONG_TOTAL;
    }
    return NO_AMOUNT.matcher(cell.text()).matches() ? ColumnRole.TOTAL : ColumnRole.DATA;
  }

  /** Its parts are all the others, those that share its name, or a run of them on either side. */
  private boolean addsUp(int position, TotalLabel label, List<CellSum> numbers) {
    List<List<Integer>> sections = new ArrayList<>();
    sections.add(parts(part -> true));
    sections.add(parts(part -> (" " + names.get(part) + " ").contains(" " + label.name() + " ")));
    for (int edge = -1; edge <= names.size(); edge++) {
      if (edge < 0 || edge == names.size() || labels.containsKey(edge)) {
        int from = Math.min(edge, position);
        int to = Math.max(edge, position);
        sections.add(parts(part -> from < part && part < to));
      }
    }
    // That a firm's figure equals its one neighbour's says little.
    boolean needsSeveral = label.certainty() == Certainty.POSSIBLE && labels.size() == 1;
    CellSum total = numbers.get(position);
    return !total.isEmpty()
        && sections.stream()
            .filter(section -> section.size() > (needsSeveral ? 1 : 0))
            .map(section -> section.stream().map(numbers::get).reduce(CellSum.NONE, CellSum::plus))
            .anyMatch(sum -> sum.addsUpTo(total));
  }

  /** No firm or measure stands among months, or is named for a quarter. */
  private boolean isAmongPeriods(TotalLabel label) {
    return PERIOD.matcher(label.name()).matches()
        || parts(part -> !PERIOD.matcher(names.get(part)).matches()).isEmpty();
  }

  private List<Integer> parts(IntPredicate isWanted) {
    return IntStream.range(0, names.size())
        .filter(position -> !labels.containsKey(position) && isWanted.test(position))
        .boxed()
        .toList();
  }

  private static TotalLabel certain(TotalLabel label) {
    return new TotalLabel(label.name(), Certainty.CERTAIN);
  }
}
