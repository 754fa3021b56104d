package dev.composite.connectors.adaptive;

import dev.composite.config.definition.Checks;
import dev.composite.config.definition.Options.Help;
import dev.composite.config.plan.Origin;
import dev.composite.config.plan.SourceContext;
import dev.composite.config.plan.SourceOptions;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A source that is a modeled sheet's rows, or accounts' cells. */
record ExportOptions(
    @Help("An Adaptive Planning version, by name.") @Listed String version,
    @Help("A modeled sheet, whose rows are read.") @Nullable String sheet,
    @Help("The codes of the accounts to read, with those below them. Default all.") @Listed
        List<String> accounts,
    @Help("The codes of the levels to read, with those below them. Default all.") @Listed
        List<String> levels,
    @Help("The dimensions to split the cells by.") @Listed List<String> dimensions,
    @Help("The first period, such as 01/2027.") @Nullable String from,
    @Help("The last period.") @Nullable String to,
    @Help("The cells' currency: a code, or local for each level's own. Default the top level's.")
        @Nullable String currency)
    implements SourceOptions {

  @Override
  public void check(Checks checks) {
    Structure.checkCurrencyProperty(currency, sheet, checks);
    boolean ofCells =
        from != null
            || to != null
            || !accounts.isEmpty()
            || !levels.isEmpty()
            || !dimensions.isEmpty();
    if (sheet != null && ofCells) {
      checks.invalid(
          "sheet",
          "A modeled sheet is read whole. Keep either `sheet`, or `accounts`, `levels`,"
              + " `dimensions`, `from` and `to`.");
    } else if ((from == null) != (to == null)) {
      checks.missing(
          from == null ? "from" : "to",
          "Give both `from` and `to`, as in `from: 01/2027, to: 12/2027`.");
    }
    if (dimensions.stream().anyMatch(CellSource.OWN_FIELDS::contains)
        || Set.copyOf(dimensions).size() < dimensions.size()) {
      checks.invalid(
          "dimensions",
          "Name each dimension once. The account, the level and the period are always there.");
    }
  }

  @Override
  public Origin plan(SourceContext source) {
    return sheet != null
        ? new SheetSource(source.connection(), version, sheet, source.reading())
        : new CellSource(
            source.connection(),
            version,
            accounts,
            levels,
            dimensions,
            from,
            to,
            currency,
            source.reading());
  }
}
