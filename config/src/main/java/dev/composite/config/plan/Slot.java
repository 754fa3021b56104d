package dev.composite.config.plan;

import java.io.Serializable;

/** Where a field is in a joined row: its source, and its position among that source's fields. */
public record Slot(int source, int position) implements Serializable {}
