/** Spreadsheet-style formulas: no loops, no I/O and no clock, so each ends and is repeatable. */
@NullMarked
package dev.composite.formula;

import org.jspecify.annotations.NullMarked;
