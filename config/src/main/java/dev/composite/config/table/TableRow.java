package dev.composite.config.table;

/**
 * A computed row.
 *
 * @param cells the cells that are not empty, as a JSON object, with those that have failed
 * @param winnerSources a bit for each source that the winning row has
 * @param allSources a bit for each source that has any row in this one
 */
public record TableRow(String cells, long winnerSources, long allSources) {}
