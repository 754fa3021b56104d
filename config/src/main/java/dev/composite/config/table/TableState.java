package dev.composite.config.table;

import java.util.List;

/**
 * What is true of a whole table at the end of a window.
 *
 * @param findings those that no single row or key owns
 * @param auditedFields a permissive union's fields, whose changes are kept as events; else empty
 */
public record TableState(
    Status status, TableLayout layout, List<Finding> findings, List<String> auditedFields) {}
