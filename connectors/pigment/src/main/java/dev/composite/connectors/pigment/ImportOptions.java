package dev.composite.connectors.pigment;

import static java.util.Objects.requireNonNullElse;

import dev.composite.config.definition.Checks;
import dev.composite.config.definition.Options.Help;
import dev.composite.config.plan.Target;
import dev.composite.config.plan.TargetContext;
import dev.composite.config.plan.TargetOptions;
import dev.composite.spi.WholeTableTarget;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A target that is an import configuration. */
record ImportOptions(
    @Named("import") @Help("The id of an import configuration in Pigment.") String configuration,
    @Help("The separator that the configuration expects: a comma (default) or a semicolon.")
        @Nullable String delimiter,
    @Help("The decimal mark that the configuration expects. Between commas the default is a point.")
        @Nullable String decimal,
    @Help(
            "The longest that one import runs. After a push whose answer was lost, none begins for"
                + " so long. Default 10m.")
        @Nullable Duration longestImport,
    @Help(WholeTableTarget.EVERY) @Nullable Duration every)
    implements TargetOptions {
  private static final Duration USUALLY_LONGEST = Duration.ofMinutes(10);

  @Override
  public void check(Checks checks) {
    if (!configuration.matches("[\\w-]+")) {
      checks.invalid(
          "import", "Write only the id that Pigment shows for the import configuration.");
    }
    if (delimiter != null && !delimiter.matches("[,;]")) {
      checks.invalid("delimiter", "Write \",\" or \";\", as the import configuration has it.");
    }
    if (decimal != null && !decimal.matches("[.,]")) {
      checks.invalid("decimal", "Write \".\" or \",\", as the import configuration has it.");
    }
  }

  @Override
  public String name() {
    return configuration;
  }

  @Override
  public Target plan(TargetContext target) {
    return new BoundImport(
        target.connection(),
        configuration,
        target.mapping(),
        new CsvLayout(";".equals(delimiter) ? ';' : ',', decimal),
        requireNonNullElse(longestImport, USUALLY_LONGEST),
        requireNonNullElse(every, WholeTableTarget.USUALLY_EVERY));
  }
}
