package dev.composite.config.plan;

import dev.composite.config.connection.NamedConnection;
import dev.composite.config.definition.Checks;
import dev.composite.config.value.FieldNames;
import java.util.Optional;

/**
 * What {@link TargetOptions#plan} is told.
 *
 * @param written the target's names for the columns; empty if only the running job can tell
 * @param columns the composite's own; empty under {@code columns: all}
 */
public record TargetContext(
    NamedConnection connection,
    Target.Mapping mapping,
    Optional<FieldNames> written,
    Checks checks,
    Optional<FieldNames> columns) {}
